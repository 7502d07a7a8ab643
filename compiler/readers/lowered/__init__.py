"""DXIL as text, whose handles are `dx.op` calls already, as `dxc -Fc` and `legalize` write it."""
