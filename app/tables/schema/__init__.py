"""Stage 4: the guessed schema, the roles after the user's corrections, and the table for the engine."""
