"""The nodes that a grower is about to split, and the queue in which they wait when leaves are limited."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treestep.engine.choose import Choices
from treestep.engine.crowd import Crowd
from treestep.engine.draws import Keys
from treestep.engine.nodes import Split
from treestep.engine.table import Floats, Ints
from treestep.engine.timeline import urgency


class Places(NamedTuple):
    """Where some nodes of one depth stand in their grove."""

    ids: Ints
    trees: Ints
    depth: int
    # In a forest, the key of each one's draw.
    keys: Keys | None

    def pick(self, nodes: Ints) -> "Places":
        return Places(
            self.ids[nodes], self.trees[nodes], self.depth, None if self.keys is None else self.keys[nodes]
        )

    @staticmethod
    def join(parts: Sequence["Places"]) -> "Places":
        ids, trees, depths, keys = zip(*parts, strict=True)
        joined = None if keys[0] is None else np.concatenate(keys)
        return Places(np.concatenate(ids), np.concatenate(trees), depths[0], joined)


class Front(NamedTuple):
    places: Places
    crowd: Crowd
    choices: Choices
    # Which of the choices are theirs.
    rows: Ints | slice

    def pick(self, nodes: Ints) -> "Front":
        rows = nodes if isinstance(self.rows, slice) else self.rows[nodes]
        return Front(self.places.pick(nodes), self.crowd.select(nodes), self.choices, rows)


class Queue:
    """Best first: of all the nodes that wait, each tree splits its best one that fits the leaf limit."""

    def __init__(self, most_leaves: int, root_samples: Floats, root_impurity: Floats) -> None:
        self._most_leaves = most_leaves
        self._roots = list(zip(root_samples.tolist(), root_impurity.tolist(), strict=True))
        self._leaves = [1] * len(self._roots)
        self._waiting: list[list[tuple[float, int, Split, Front]]] = [[] for _ in self._roots]
        # The nodes whose splits did not fit.
        self.crowded_out: list[int] = []

    def add(self, front: Front, samples: Floats, by_hand: dict[int, Split]) -> None:
        """`samples` are those of all the nodes that were scored with these."""
        rows = np.arange(len(samples))[front.rows]
        splits, ids, trees = (
            front.choices.splits(rows),
            front.places.ids.tolist(),
            front.places.trees.tolist(),
        )
        for position, (node, tree, weight) in enumerate(zip(ids, trees, samples[rows].tolist(), strict=True)):
            split = by_hand.get(node, splits[position])
            turn = urgency(split, weight, *self._roots[tree])
            heapq.heappush(self._waiting[tree], (turn, node, split, front.pick(np.array([position]))))

    def admit(self) -> list[list[Front]]:
        """Each tree's next node, if it has one, with those of one depth together."""
        admitted: dict[int, list[Front]] = {}
        for tree, waiting in enumerate(self._waiting):
            while waiting:
                _, node, split, front = heapq.heappop(waiting)
                leaves = self._leaves[tree] + split.question.branches - 1
                if split.by_hand or leaves <= self._most_leaves:
                    self._leaves[tree] = leaves
                    admitted.setdefault(front.places.depth, []).append(front)
                    break
                self.crowded_out.append(node)
        return list(admitted.values())
