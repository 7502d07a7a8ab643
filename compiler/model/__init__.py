"""The plain values that every kind of input has in common. Nothing here knows of IR."""
