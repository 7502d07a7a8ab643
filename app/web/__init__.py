"""Brings bindscope to browsers, as an exported page or as the served screen."""
