"""A reader for each kind of input. Each gives a `Program`; `read.py` chooses among them."""
