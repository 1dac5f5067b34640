"""Stage 2: from lines of cells to a grid of names and rows. Start at `rows.lay_out`."""
