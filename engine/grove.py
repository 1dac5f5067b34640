"""Grown trees as arrays. A forest has too many nodes to give each a record before it is looked at."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from treestep.engine.choose import REASONS, Choices, Reasons
from treestep.engine.collector import collector_paused
from treestep.engine.criteria import Sums
from treestep.engine.nodes import Node, Question, Split
from treestep.engine.rules import Rules
from treestep.engine.scores import Candidates
from treestep.engine.table import Bools, Floats, Ints


class Figures(NamedTuple):
    """Some nodes, parents before children and siblings together."""

    # A position among these nodes; negative for a root.
    parents: Ints
    samples: Sums
    impurity: Floats
    # A row for each class; for a numeric target, one row of means.
    targets: Sums

    def values(self, rules: Rules, root: float | None = None) -> Floats:
        """Each node's mean, or its majority class by position. An empty node takes its parent's."""
        inherits, majority = self.samples == 0, None
        if rules.classes:
            leading = rules.majority(self.targets.T)
            values = rules.tie_order[leading[:, rules.tie_order].argmax(axis=1)].astype(np.float64)
            if rules.settings.algorithm == "id3":
                majority = leading
                inherits |= leading.sum(axis=1) > 1
        else:
            values = self.targets[0].copy()
        if root is not None:
            values[0] = root
        for node in inherits.nonzero()[0].tolist():
            parent = self.parents.item(node)
            if parent >= 0 and (majority is None or majority.item(node, int(values.item(parent)))):
                values[node] = values[parent]
        return np.asarray(values)

    def records(self, values: Floats, rules: Rules) -> list[Node]:
        """The nodes of one tree, with no decisions yet."""
        counts: Iterator[Sequence[float]] = iter(self.targets.T.tolist()) if rules.classes else repeat(())
        labels = (
            [rules.classes[code] for code in values.astype(np.intp).tolist()]
            if rules.classes
            else values.tolist()
        )
        figures = (self.samples.tolist(), counts, self.impurity.tolist(), labels)
        nodes = list(map(Node, range(len(labels)), self.parents.tolist(), repeat(0), repeat(0), *figures))
        nodes[0].parent = None
        for node in nodes[1:]:
            parent = nodes[node.parent or 0]
            node.branch, node.depth = len(parent.children), parent.depth + 1
            parent.children.append(node.id)
        return nodes


class Scored(NamedTuple):
    """The nodes of one level whose columns were scored."""

    ids: Ints
    trees: Ints
    choices: Choices


class Grove(NamedTuple):
    """The nodes of trees that grew side by side, numbered together in the order of their making."""

    rules: Rules
    figures: Figures
    values: Floats
    trees: Ints
    stops: Reasons
    scored: list[Scored]
    # Only a tree that grows alone has any.
    by_hand: dict[int, Split]


class _Level(NamedTuple):
    """One tree's part of a `Scored`."""

    choices: Choices
    # Its nodes' positions among the choices, their own numbers, and whether each splits as was chosen.
    chosen: Ints
    nodes: Ints
    splits: Bools


class Grown:
    """One tree of a grove, as it was grown. It numbers its own nodes from 0."""

    def __init__(self, grove: Grove, tree: int) -> None:
        self._grove, self._tree = grove, tree

    @cached_property
    def ids(self) -> Ints:
        """Each node's number in the grove."""
        return np.flatnonzero(self._grove.trees == self._tree)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def leaves(self) -> int:
        return int(np.count_nonzero(self._grove.stops[self.ids]))

    @property
    def values(self) -> Floats:
        return self._grove.values[self.ids]

    def figures(self, most: int | None = None) -> Figures:
        ids = self.ids[:most]
        parents, samples, impurity, targets = self._grove.figures
        own_parents = np.append(-1, ids.searchsorted(parents[ids[1:]]))
        return Figures(own_parents, samples[ids], impurity[ids], targets[:, ids])

    def _levels(self, most: int | None = None) -> Iterator[_Level]:
        own, grove = self.ids[:most], self._grove
        for ids, trees, choices in grove.scored:
            if ids.item(0) > own.item(-1):
                return
            [chosen] = (trees == self._tree).nonzero()
            if len(chosen := chosen[ids[chosen] <= own[-1]]):
                ids = ids[chosen]
                splits = grove.stops[ids] == 0
                if grove.by_hand:
                    splits &= ~np.isin(ids, list(grove.by_hand))
                yield _Level(choices, chosen, own.searchsorted(ids), splits)

    def gains(self) -> tuple[Ints, Floats]:
        """The column and the gain of each split that the algorithm chose; 0 and 0 at other nodes."""
        columns, gains = np.zeros(len(self), dtype=np.intp), np.zeros(len(self))
        for choices, chosen, nodes, splits in self._levels():
            columns[nodes[splits]] = choices.columns[chosen[splits]]
            gains[nodes[splits]] = choices.scores.found.gain[choices.slots[chosen[splits]]]
        return columns, gains

    def questions(self) -> dict[int, Question]:
        """What each split node asks."""
        asked = {node: split.question for node, split in self._grove.by_hand.items()}
        for choices, chosen, nodes, splits in self._levels():
            asked.update(zip(nodes[splits].tolist(), choices.questions(chosen[splits]), strict=True))
        return asked

    @collector_paused()
    def records(self, most: int | None = None) -> list[Node]:
        """A record of each node, or of the first so many."""
        grove, ids = self._grove, self.ids[:most]
        nodes = self.figures(most).records(grove.values[ids], grove.rules)
        later_parents = grove.figures.parents[self.ids[len(ids) :]]
        for child in np.flatnonzero(later_parents <= ids[-1]).tolist():
            nodes[ids.searchsorted(later_parents[child])].children.append(len(ids) + child)
        for node, stop in zip(nodes, grove.stops[ids].tolist(), strict=True):
            node.stop = REASONS[stop]
            node.split = grove.by_hand.get(node.id)
        for choices, chosen, scored, splits in self._levels(most):
            for position, node_id in zip(chosen.tolist(), scored.tolist(), strict=True):
                nodes[node_id].candidates = Candidates(choices.scores, position)
            for node_id, split in zip(scored[splits].tolist(), choices.splits(chosen[splits]), strict=True):
                nodes[node_id].split = split
        return nodes
