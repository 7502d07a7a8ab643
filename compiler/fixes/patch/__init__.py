"""Writes changes into the user's HLSL, as a patch. No file is ever touched."""
