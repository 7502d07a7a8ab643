"""A project: many pipelines, named by a bindscope.toml or found in a folder."""
