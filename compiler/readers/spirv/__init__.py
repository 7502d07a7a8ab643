"""SPIR-V binaries, from any compiler."""
