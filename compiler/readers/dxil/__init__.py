"""These modules read the tables of a DXIL container. The bitcode in a container is not read."""
