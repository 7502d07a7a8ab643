"""The passes that rewrite IR as the numbering decided, and what the backend then makes of it."""
