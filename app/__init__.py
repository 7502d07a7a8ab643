"""Everything that a person sees is here: the commands, the screen and the exported page."""
