"""Stage 1: from a file's bytes to lines of cells. `detect.read_grid` chooses the format."""
