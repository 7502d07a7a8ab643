"""Reads DXIL text, whose handles are `dx.op` calls, as `dxc -Fc` and `legalize` write it."""
