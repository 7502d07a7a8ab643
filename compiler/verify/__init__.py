"""Compares our results with what the real compilers say."""
