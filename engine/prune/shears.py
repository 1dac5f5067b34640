"""What every pruning method shares: the tree as it stands, and how a verdict changes it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from treestep.engine.nodes import Node, Side, Step, Verdict
from treestep.engine.trace import Trace
from treestep.engine.tree import grown_tree

# A leaf's weight of rows, its loss and its cost.
Price = tuple[float, float, float]


def side(prices: Iterable[Price]) -> Side:
    return Side(*zip(*prices, strict=True))


class Shears:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.tree = grown_tree(trace.nodes)

    def compare(self, node: int, price: Callable[[int], Price]) -> tuple[Side, Side]:
        """A node priced as a leaf, and as the subtree that it now heads."""
        return side([price(node)]), side(map(price, self.tree.leaves(node)))

    def rule(self, node: int, verdict: Verdict, raised: list[Node] | None = None) -> int:
        """Record a verdict and carry it out. Gives the node that now stands in that place."""
        nodes, made = self.trace.nodes, raised or []
        if verdict.outcome == "pruned":
            made = [
                replace(
                    nodes[node],
                    id=len(nodes),
                    candidates=(),
                    split=None,
                    children=[],
                    stop="pruned",
                    replaces=node,
                )
            ]
        nodes.extend(made)
        if made:
            self.tree.graft(made)
        self.trace.pruning_steps.append(Step("prune", node, None, verdict, tuple(new.id for new in made)))
        return made[0].id if made else node

    def finish(self) -> None:
        """Append the finished tree whole, since the grown nodes' `children` never change."""
        nodes, self.trace.tree = self.trace.nodes, self.tree
        if not any(step.made for step in self.trace.pruning_steps):
            return
        copies = {node: len(nodes) + position for position, node in enumerate(self.tree.nodes())}
        self.trace.final_root = len(nodes)
        for node, copy in copies.items():
            parent, children = (
                nodes[node].parent,
                [copies[child] for child in self.tree.children.get(node, ())],
            )
            parent = None if parent is None else copies[parent]
            nodes.append(replace(nodes[node], id=copy, parent=parent, children=children, replaces=node))
