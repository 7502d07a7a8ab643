"""A project is many pipelines: those of a folder, a bindscope.toml, a build or a capture.

`find` plans the pipelines, and `permute` multiplies them. `load` then checks them all, with `read`
for each plan and `pool` for the other cores.
"""
