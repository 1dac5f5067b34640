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
    # The nodes' positions among the choices.
    chosen: Ints | slice

    def pick(self, nodes: Ints) -> "Front":
        chosen = nodes if isinstance(self.chosen, slice) else self.chosen[nodes]
        return Front(self.places.pick(nodes), self.crowd.select(nodes), self.choices, chosen)


class _Waiting(NamedTuple):
    urgency: float
    node: int
    split: Split
    front: Front
    position: int


class Queue:
    """Best first: of all the nodes that wait, each tree splits its best one that fits the leaf limit."""

    def __init__(self, most_leaves: int, root_samples: Floats, root_impurity: Floats) -> None:
        self._most_leaves = most_leaves
        self._roots = list(zip(root_samples.tolist(), root_impurity.tolist(), strict=True))
        self._leaves = [1] * len(self._roots)
        self._waiting: list[list[_Waiting]] = [[] for _ in self._roots]
        # The nodes whose splits did not fit.
        self.crowded_out: list[int] = []

    @property
    def filled(self) -> float:
        """The share of the leaves allowed that have been made."""
        return sum(self._leaves) / (self._most_leaves * len(self._leaves))

    def add(self, front: Front, samples: Floats, by_hand: dict[int, Split]) -> None:
        """`samples` are those of all the nodes that were scored with these."""
        chosen, ids = np.arange(len(samples))[front.chosen], front.places.ids.tolist()
        splits = iter(front.choices.splits(chosen[[node not in by_hand for node in ids]]))
        for position, (tree, weight) in enumerate(
            zip(front.places.trees.tolist(), samples[chosen].tolist(), strict=True)
        ):
            split = by_hand.get(ids[position]) or next(splits)
            turn = urgency(split, weight, *self._roots[tree])
            heapq.heappush(self._waiting[tree], _Waiting(turn, ids[position], split, front, position))

    def admit(self) -> list[list[Front]]:
        """Each tree's next node, if it has one, with those of one depth together."""
        by_front: dict[int, list[_Waiting]] = {}
        for tree, waiting in enumerate(self._waiting):
            while waiting:
                best = heapq.heappop(waiting)
                leaves = self._leaves[tree] + best.split.question.branches - 1
                if best.split.by_hand or leaves <= self._most_leaves:
                    self._leaves[tree] = leaves
                    by_front.setdefault(id(best.front), []).append(best)
                    break
                self.crowded_out.append(best.node)
        by_depth: dict[int, list[Front]] = {}
        for admitted in by_front.values():
            front = admitted[0].front.pick(np.sort([each.position for each in admitted]))
            by_depth.setdefault(front.places.depth, []).append(front)
        return list(by_depth.values())
