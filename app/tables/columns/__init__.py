"""Stage 3: each column as numbers, dates or categories. Start at `inference.read_column`."""
