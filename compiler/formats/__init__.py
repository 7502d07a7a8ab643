"""Writes results as JSON, SARIF, C and HLSL, and reads a saved layout back."""
