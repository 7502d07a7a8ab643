"""DXIL containers. Their tables say what is bound; the bitcode in them is not read."""
