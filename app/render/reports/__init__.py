"""What the commands print. The screen shows some of it too."""
