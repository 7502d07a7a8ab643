"""HLSL, read as an outline: declarations in full, and of the code only what depends on what.

`source` preprocesses, `parsing` builds a tree with its names resolved, `following` walks it from
the entry point, and `writing` turns the result into a small LLVM module.
"""
