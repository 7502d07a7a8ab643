"""Follows HLSL from an entry point into every function that it calls, and records the dataflow."""
