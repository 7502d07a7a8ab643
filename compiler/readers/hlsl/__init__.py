"""HLSL source."""
