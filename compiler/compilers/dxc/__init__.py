"""The rules of DXC."""
