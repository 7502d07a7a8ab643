"""Readers for the kinds of file that people bring."""
