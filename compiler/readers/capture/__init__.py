"""Reads a recording of a Vulkan application that GFXReconstruct made."""
