"""From the user's files to tokens that know their lines."""
