"""LLVM IR as text: statements, types, calls, edits and def-use."""
