"""Renderers are pure functions from a view to rows, for the screen, the commands and the export."""
