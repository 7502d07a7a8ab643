"""For browsers: the exported page and the served screen."""
