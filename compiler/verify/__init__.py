"""Holds our results against what real compilers say."""
