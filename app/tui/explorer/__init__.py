"""The explorer is the screen that steps through a pipeline. Each group of actions has a module."""
