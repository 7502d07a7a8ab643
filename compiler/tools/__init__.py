"""Real compilers, each run in a capped child process."""
