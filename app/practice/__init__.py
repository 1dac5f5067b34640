"""Marks a student's guesses and working, and sets exercises. See docs/reference/practice.md."""
