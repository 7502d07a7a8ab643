"""Slices, folds and labels the dataflow graph for display."""
