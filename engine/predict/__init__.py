"""Sends rows down a tree."""

from treestep.engine.predict.predictor import TreePredictor, Visits, larger_side
from treestep.engine.predict.questions import CategoryLookup, QuestionArrays, branches_of

__all__ = ["CategoryLookup", "QuestionArrays", "TreePredictor", "Visits", "branches_of", "larger_side"]
