"""The shape of a tree at one moment."""

from dataclasses import dataclass, field

from treestep.engine.nodes import Node


@dataclass
class Tree:
    """Node ids. A node that is not in `children` is a leaf at this moment."""

    root: int = 0
    children: dict[int, list[int]] = field(default_factory=dict)

    def nodes(self, top: int | None = None) -> list[int]:
        """Every node from `top` (the root by default) down, parents first, left to right."""
        found, waiting, children = [], [self.root if top is None else top], self.children
        while waiting:
            found.append(node := waiting.pop())
            if node in children:
                waiting += children[node][::-1]
        return found

    def leaves(self, top: int | None = None) -> list[int]:
        return [node for node in self.nodes(top) if node not in self.children]

    def bottom_up(self, top: int | None = None) -> list[int]:
        """The split nodes, children first, left to right."""
        found, waiting = [], [self.root if top is None else top]
        while waiting:
            node = waiting.pop()
            if node in self.children:
                found.append(node)
                waiting.extend(self.children[node])
        return found[::-1]

    def graft(self, made: list[Node]) -> None:
        """Put nodes that pruning made, top first, in the place that the first one takes over."""
        top = made[0]
        assert top.replaces is not None
        for node in self.nodes(top.replaces):
            self.children.pop(node, None)
        self.children.update({node.id: list(node.children) for node in made if node.children})
        if top.parent is None:
            self.root = top.id
        else:
            self.children[top.parent][top.branch] = top.id


def grown_tree(nodes: list[Node]) -> Tree:
    splits = (node for node in nodes if node.children and node.replaces is None)
    return Tree(0, {node.id: list(node.children) for node in splits})
