"""What a module says about resources: handles, their types and where they flow."""
