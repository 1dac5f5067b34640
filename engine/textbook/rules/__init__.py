"""Every rule in plain Python. See `assemble` for how to read it."""
