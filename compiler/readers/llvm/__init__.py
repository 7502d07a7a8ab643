"""Reads LLVM IR, as text or as bitcode."""
