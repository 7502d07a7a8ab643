"""Ties a binary to its source, through the debug information that its compiler has left in it.

Compilers agree on lines, but hardly on columns, and some give no line for a declaration. So the
exact place of a name or an index is found in the embedded text. No file is ever opened.
"""
