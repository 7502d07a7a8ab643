"""These passes rewrite IR as the numbering decided, and show what the backend makes of it."""
