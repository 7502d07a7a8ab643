"""Writes an outline as LLVM IR, with the handle calls that a compiler would make."""
