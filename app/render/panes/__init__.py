"""What each pane of the screen shows."""
