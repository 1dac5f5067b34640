"""How much an ensemble asks for, known before it is grown."""

from treestep.engine.settings import Settings
from treestep.engine.table import Table


def trees_a_round(table: Table, settings: Settings) -> int:
    """At most. Gradient boosting of three or more classes grows a tree for each."""
    classes = len(table.target.own_categories)
    return classes if settings.ensemble == "gradient" and classes > 2 else 1


def planned_trees(table: Table, settings: Settings) -> int:
    return 1 if settings.ensemble == "none" else settings.trees * trees_a_round(table, settings)
