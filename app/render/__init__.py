"""Pure renderers: a view in, rows out. They serve the screen, the commands and the export."""
