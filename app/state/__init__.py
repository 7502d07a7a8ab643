"""Holds what is open, what is selected and what is remembered. Nothing here knows Textual."""
