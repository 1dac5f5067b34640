# mypy: implicit-reexport
# ruff: noqa: F401
"""Sends rows down a tree."""

from treestep.engine.predict.predictor import TreePredictor, Visits, larger_side
from treestep.engine.predict.questions import CategoryLookup, QuestionArrays, branches_of
