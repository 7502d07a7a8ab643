"""These modules draw the content of the screen's panes."""
