"""LLVM as a witness, kept at arm's length in a child process."""
