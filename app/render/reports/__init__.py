"""These modules draw what the commands print. The screen shows some of the reports too."""
