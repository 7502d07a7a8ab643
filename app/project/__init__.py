"""A project is many pipelines, which a bindscope.toml lists or a folder contains.

`find` plans the pipelines, with `search` and `project_file`. `load` then reads and checks them.
"""
