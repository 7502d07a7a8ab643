"""The parser turns tokens into a tree in which every name and type is resolved.

Throughout the parser, `at` is the index of a token, from which `Tokens.span` gives its place.
"""
