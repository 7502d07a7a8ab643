"""The one graph that every reader fills, and the analyses that are written over it."""
