"""Binding legalization and instruction selection for Vulkan."""
