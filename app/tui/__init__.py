"""This package is the screen, which is a Textual app."""
