"""A tree, or its worked solution, as a file that leaves the app."""
