"""Follows the code from an entry point, to learn which resources it uses, and how."""
