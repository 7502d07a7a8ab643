"""These are the app's screens and dialogs, apart from the explorer."""
