"""Reads SPIR-V binaries from any compiler, and GLSL and Slang by way of their own compilers."""
