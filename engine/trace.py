"""The record of one tree's growth. Everything that is shown is a view of a trace and a step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from treestep.engine import route
from treestep.engine.crowd import Crowd
from treestep.engine.grove import Grown
from treestep.engine.model import Model, score
from treestep.engine.nodes import Node, Step, Summary, Unusable
from treestep.engine.scores import Candidates
from treestep.engine.signposts import Signposts
from treestep.engine.table import Column, Floats, Part
from treestep.engine.timeline import growth_steps
from treestep.engine.tree import Tree, grown_tree

if TYPE_CHECKING:
    from treestep.engine.prune.cost_complexity import Pruning

FORMAT = 1


class ClassTie(NamedTuple):
    """Classes that tie for a node's majority, and the rule that chose among them."""

    labels: tuple[str, ...]
    rule: Literal["parent", "sorted", "declared"]


@dataclass(eq=False, repr=False)
class Trace(Model):
    grown: Grown
    pruning_steps: list[Step] = field(default_factory=list)
    # The path of cost-complexity pruning, where that was used.
    pruning: "Pruning | None" = None
    # Leads through `children` to the finished tree: a copy, where pruning changed it.
    final_root: int = 0

    def __repr__(self) -> str:
        return f"<Trace of {self.settings.algorithm}: {len(self.steps):,} steps, {self.summary}>"

    @property
    def root_crowd(self) -> Crowd:
        return self.rules.root_crowd

    @cached_property
    def nodes(self) -> list[Node]:
        """As grown, and then those that pruning made."""
        return self.grown.records()

    def top_nodes(self, most: int) -> list[Node]:
        """The first nodes that were grown, with all or none of each one's children."""
        nodes = self.grown.records(most + 1)
        end = min(most, len(nodes))
        while end < len(nodes) and nodes[end].branch:
            end -= 1
        return nodes[:end]

    @cached_property
    def steps(self) -> list[Step]:
        closing = Step("summary", self.tree.root)
        return [*growth_steps(self.nodes, self.settings.order), *self.pruning_steps, closing]

    @cached_property
    def tree(self) -> Tree:
        """The finished tree, in the nodes that the steps name. Pruning puts its own here."""
        return grown_tree(self.nodes)

    def tree_at(self, index: int) -> Tree:
        """The tree as it stands after a step, counted from 0."""
        tree = Tree()
        for step in self.steps[: index + 1]:
            if step.kind == "split":
                tree.children[step.node] = list(self.nodes[step.node].children)
            elif step.made:
                tree.graft([self.nodes[node] for node in step.made])
        return tree

    def signposts(self, tree: Tree | None = None) -> Signposts:
        """A tree, the finished one by default, in the form that rows are sent down."""
        return self._signposts if tree is None else Signposts.of_tree(self.nodes, tree, self.rules)

    @cached_property
    def _signposts(self) -> Signposts:
        return self.signposts(self.tree) if self.final_root else Signposts.of_grown(self.grown, self.rules)

    def lineage(self, node: int) -> list[Node]:
        """The nodes from the root down to this one."""
        found = [self.nodes[node]]
        while (parent := found[-1].parent) is not None:
            found.append(self.nodes[parent])
        return found[::-1]

    def unusable(self, node: int) -> dict[int, Unusable]:
        """The columns that were looked at but offer no split at a node, and why."""
        candidates = self.nodes[node].candidates
        return candidates.unusable if isinstance(candidates, Candidates) else {}

    def average_gain(self, node: int) -> float | None:
        """The gain that C4.5 asks of a split at a node; None where there was nothing to average."""
        candidates = self.nodes[node].candidates
        return candidates.average if isinstance(candidates, Candidates) else None

    def tied_classes(self, node: int) -> ClassTie | None:
        here = self.nodes[node]
        if not self.classes or not here.samples:
            return None
        majority = self.rules.majority(np.array(here.counts)).tolist()
        labels = tuple(label for label, leads in zip(self.classes, majority, strict=True) if leads)
        if len(labels) < 2:
            return None
        parent = None if here.parent is None else self.nodes[here.parent].prediction
        if self.settings.algorithm == "id3" and parent == here.prediction:
            return ClassTie(labels, "parent")
        return ClassTie(labels, "declared" if self.rules.is_c45 and self.table.target.declared else "sorted")

    @property
    def node_values(self) -> Floats:
        """Each node's prediction as a number: its mean, or its class's position."""
        values = self.grown.values
        if not self.pruning_steps:
            return values
        codes: dict[str | float, float] = {label: code for code, label in enumerate(self.classes)}
        made = [codes.get(node.prediction, node.prediction) for node in self.nodes[len(values) :]]
        return np.append(values, made)

    def predict_codes(self, columns: Sequence[Column]) -> Floats:
        return route.predict(self, columns)

    def score(self, part: Part, tree: Tree | None = None) -> float | None:
        """Accuracy or R² on a part's rows; None if it has none."""
        rows = self.part_rows(part)
        if not len(rows):
            return None
        return score(self.table, rows, route.predict(self, self.table.features, tree, rows))

    def errors(self, node: int) -> float:
        """A node's training errors as a leaf: the rows that it gets wrong, or its squared error."""
        here = self.nodes[node]
        return max(here.samples - max(here.counts), 0) if self.classes else here.samples * here.impurity

    @cached_property
    def summary(self) -> Summary:
        leaves, root = self.tree.leaves(), self.nodes[0]
        if self.rules.is_c45 and self.rules.coding.has_missing.any():
            # Rows that were shared out are predicted by a vote, which the leaves' counts do not show.
            train = self.score(Part.TRAIN) or 0.0
        elif self.classes:
            train = min(sum(max(self.nodes[leaf].counts) for leaf in leaves) / root.samples, 1.0)
        else:
            train = 1 - sum(map(self.errors, leaves)) / (self.errors(0) or 1)
        depth = max(self.nodes[leaf].depth for leaf in leaves)
        return Summary(len(leaves), depth, train, self.score(Part.VALIDATION), self.score(Part.TEST))
