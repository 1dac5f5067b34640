"""The lessons: prose in `templates/learn/lessons`, with every figure from the engine."""
