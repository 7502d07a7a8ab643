"""What IR says about resources: handles, their types, where they flow and which are live."""
