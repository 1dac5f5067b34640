"""A second implementation in plain Python: the code that students read, and the engine's oracle."""
