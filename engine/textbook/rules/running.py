"""Reading a table, growing its tree, and printing it."""

from typing import Any

from treestep.engine.textbook.rules.constants import COLUMNS
from treestep.engine.textbook.rules.growing import (
    grow,
    grow_best_first,
    grow_breadth_first,
)
from treestep.engine.textbook.rules.nodes import Node
from treestep.engine.textbook.rules.pessimistic import (
    prune_pessimistically,
)
from treestep.engine.textbook.rules.pruning import (
    collapse,
    prune_by_penalty,
    prune_by_validation,
    prune_weakest_links,
)
from treestep.engine.textbook.rules.records import Row, Rows
from treestep.engine.textbook.rules.switches import rules


def show(node: Node, indent: str = "") -> None:
    print(f"{indent}{node.split or node.label}")
    for child in node.children:
        show(child, indent + "    ")


def read(table: list[Any]) -> Rows:
    if rules.weights:
        return [
            Row(dict(zip(COLUMNS, x)), y, weight)
            for *x, y, weight in table
        ]
    else:
        return [Row(dict(zip(COLUMNS, x)), y) for *x, y in table]


def main(table: list[Any], validation: Any = ()) -> Node:
    if rules.bagged:
        """Each line: the COLUMNS, the target, times drawn."""
    elif rules.ensemble == "gradient" and rules.weights:
        """Each line: the COLUMNS, a residual, a weight."""
    elif rules.ensemble == "gradient":
        """Each line: the COLUMNS, then the residual."""
    elif rules.weights:
        """Each line: the COLUMNS, the target, a weight."""
    else:
        """Each line: the COLUMNS, then the target."""
    if rules.order == "breadth":
        tree = grow_breadth_first(read(table))
    elif rules.order == "best":
        tree = grow_best_first(read(table))
    else:
        tree = grow(read(table))
    if rules.c45 and rules.ensemble == "none":
        collapse(tree)
    if rules.prune == "reduced_error":
        prune_by_validation(tree, read(validation))
    elif rules.prune == "cost_complexity":
        prune_weakest_links(tree)
    elif rules.prune == "pessimistic":
        prune_pessimistically(tree)
    elif rules.prune == "penalty":
        prune_by_penalty(tree)
    #: summary
    show(tree)
    return tree


if rules.short_table:
    TABLE: list[Any] = []
    if rules.prune == "reduced_error":
        VALIDATION: list[Any] = []
        main(TABLE, VALIDATION)
    else:
        main(TABLE)
