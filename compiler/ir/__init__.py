"""Holds LLVM IR as text, with its statements, types, calls, edits and def-use chains."""
