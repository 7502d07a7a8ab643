"""From tokens to a tree in which every name and type is resolved."""
