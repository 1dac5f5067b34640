"""What one cell's text means: a number, a date, a label or a column's name. Every stage uses these."""
