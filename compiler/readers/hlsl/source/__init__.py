"""The preprocessor turns the user's files into tokens, each of which knows where it was written."""
