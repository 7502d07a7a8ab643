"""How each compiler numbers resources: pure functions from declarations to steps."""
