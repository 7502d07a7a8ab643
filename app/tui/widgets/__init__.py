"""These widgets scroll and take input. The package `render` decides what they show."""
