"""The one grower. It works on a whole level of nodes, of any number of trees, at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from treestep.engine.batch import Batch, measure
from treestep.engine.choose import CODE, Choices, Reasons, choose, early_stops
from treestep.engine.crowd import SHARED, Crowd, divide, ranges
from treestep.engine.draws import Keys, derive, scan_drawn
from treestep.engine.errors import NodeLimitError
from treestep.engine.forced import Choice, HandMade
from treestep.engine.front import Front, Places, Queue
from treestep.engine.grove import Figures, Grove, Grown, Scored
from treestep.engine.nodes import Split
from treestep.engine.questions import ask
from treestep.engine.rules import Rules
from treestep.engine.scan import Ladders, scan
from treestep.engine.scores import Candidates, Scores
from treestep.engine.table import Ints


@dataclass
class Grower:
    rules: Rules
    # The columns drawn at each node; None for all.
    max_features: int | None = None
    hand_made: HandMade | None = None
    # The most nodes, in all the trees together.
    node_limit: int | None = None
    # Called with the share of the rows that have reached a leaf, or of the depth that is done.
    progress: Callable[[float], None] | None = None
    # The share of the whole job that is done before this call of `grow`, and the share that the call is.
    stage: tuple[float, float] = (0.0, 1.0)
    # If given, receives the node of the grove that each row (column) ends at in each tree (row).
    leaf_of: Ints | None = None
    # If given, is kept from one call to the next. The rows' weights must then stay the same.
    ladders: Ladders | None = None
    # In earlier calls of `grow`.
    nodes_made: int = field(default=0, init=False)

    def grow(self, roots: Crowd, keys: Keys | None = None) -> Grove:
        """One tree for each node of `roots`. `keys` seed the trees' draws of columns."""
        # Rungs that hold no cut divide by zero, and are never read.
        with np.errstate(divide="ignore", invalid="ignore"):
            grove = _Growth(self).run(roots, keys if self.max_features else None)
        self.nodes_made += len(grove.trees)
        return grove

    def grow_one(self, root: Crowd) -> Grown:
        return Grown(self.grow(root), 0)


class _Growth:
    """One call of `grow`."""

    def __init__(self, grower: Grower) -> None:
        self._grower, self._rules = grower, grower.rules
        # The nodes so far, and the entries at the roots.
        self._made = self._entries = 0
        self._done = 0.0
        # For each level: its `Figures`, its trees, and its stops, which `_decide` goes on filling in.
        self._levels: list[tuple[np.ndarray, ...]] = []
        self._scored: list[Scored] = []
        self._by_hand: dict[int, Split] = {}
        self._queue: Queue | None = None

    def run(self, roots: Crowd, keys: Keys | None) -> Grove:
        settings, trees = self._rules.settings, np.arange(len(roots.sizes))
        batch, self._made, self._entries = measure(roots, self._rules), len(trees), len(roots.rows)
        if settings.max_leaves is not None:
            self._queue = Queue(settings.max_leaves, batch.samples, batch.impurity)
        # Any negative parent marks a root.
        front = self._decide(batch, Places(trees, trees, 0, keys), trees - len(trees))
        while self._queue and (admitted := self._queue.admit()):
            for fronts in admitted:
                crowds, places, parents = zip(*map(self._split, fronts), strict=True)
                self._descend(Crowd.join(crowds), Places.join(places), np.concatenate(parents))
        while front:
            front = self._descend(*self._split(front))
        *figures, trees, stops = [
            np.concatenate(levels, axis=-1) for levels in zip(*self._levels, strict=True)
        ]
        if self._queue:
            stops[self._queue.crowded_out] = CODE["leaf limit"]
        nodes = Figures(*figures)
        return Grove(self._rules, nodes, nodes.values(self._rules), trees, stops, self._scored, self._by_hand)

    def _descend(self, crowd: Crowd, places: Places, parents: Ints) -> Front | None:
        if progress := self._grower.progress:
            (before, share), deepest = self._grower.stage, self._rules.settings.max_depth or np.inf
            settled = self._queue.filled if self._queue else 1 - len(crowd.rows) / self._entries
            self._done = max(self._done, settled, 0 if self._queue else (places.depth - 1) / deepest)
            progress(before + share * min(self._done, 1))
        return self._decide(measure(crowd, self._rules), places, parents)

    def _split(self, front: Front) -> tuple[Crowd, Places, Ints]:
        """The children's rows, places and parents."""
        rules, coding, (places, crowd, choices, chosen) = self._rules, self._rules.coding, front
        questions = choices.in_ranks(chosen)
        widths, ranks, is_missing = questions.widths, coding.ranks_at(questions.columns, crowd), None
        if rules.has_missing:
            is_missing = ranks == coding.missing_rank[questions.columns].repeat(crowd.sizes)
        branches = questions.answer(crowd.owner, ranks, is_missing)
        for position, node in enumerate(places.ids.tolist() if self._by_hand else ()):
            if split := self._by_hand.get(node):
                own, widths[position] = np.array([position]), split.question.branches
                unplaced = SHARED if rules.is_c45 else 1
                answers = ask(crowd.select(own), [split.question], rules.table.features, unplaced)
                branches = branches.astype(np.intp)
                branches[crowd.entries_of(own)] = answers
        parents, keys = places.ids.repeat(widths), places.keys
        if keys is not None:
            keys = derive(keys.repeat(widths), ranges(np.zeros_like(widths), widths))
        ids = self._number(len(parents), places.depth)
        children = Places(ids, places.trees.repeat(widths), places.depth + 1, keys)
        return divide(crowd, branches, widths), children, parents

    def _number(self, nodes: int, parents_depth: int) -> Ints:
        grower, first = self._grower, self._made
        self._made += nodes
        if grower.node_limit is not None and grower.nodes_made + self._made > grower.node_limit:
            what, fewer = ("tree", "") if self._rules.settings.ensemble == "none" else ("trees", " or trees")
            size = "max_leaves" if self._queue else "max_depth"
            error = NodeLimitError(
                f"The {what} would pass the limit of {grower.node_limit:,} nodes. "
                f"Lower {size}{fewer}, raise min_samples_leaf, or set aside columns with many categories."
            )
            error.depth = parents_depth
            raise error
        return np.arange(first, self._made)

    def _decide(self, batch: Batch, places: Places, parents: Ints) -> Front | None:
        """Record new nodes and decide each one. Gives those that are to be split, unless they must queue."""
        grower, rules, crowd = self._grower, self._rules, batch.crowd
        stops = early_stops(batch, places.depth, rules)
        targets = batch.sums if batch.means is None else batch.means[np.newaxis]
        self._levels.append((parents, batch.samples, batch.impurity, targets, places.trees, stops))
        claimed = grower.hand_made.claim(places.ids, parents, stops) if grower.hand_made else {}
        stopped = np.count_nonzero(stops)
        if stopped:
            self._settle(crowd, places)
        if stopped == len(stops):
            return None
        open_nodes: Ints | slice = slice(None)
        if stopped:
            open_nodes = (stops == 0).nonzero()[0]
            batch, places = batch.select(open_nodes), places.pick(open_nodes)
        if places.keys is None:
            choices = choose(Scores(rules, batch.impurity, scan(batch, rules, None, grower.ladders)))
        else:
            choices = choose(scan_drawn(batch, rules, places.keys, grower.max_features or 1))
        self._scored.append(Scored(places.ids, places.trees, choices))
        front = Front(places, batch.crowd, choices, slice(None))
        late = self._overrule(claimed, batch, places.ids, choices) if claimed else choices.stops
        if late is not None and (stopped := np.count_nonzero(late)):
            stops[open_nodes] = late
            self._settle(batch.crowd, places)
            if stopped == len(late):
                return None
            front = front.pick((late == 0).nonzero()[0])
        if self._queue:
            self._settle(batch.crowd, places)
            self._queue.add(front, batch.samples, self._by_hand)
            return None
        return front

    def _settle(self, crowd: Crowd, places: Places) -> None:
        """Note where rows stand, at a level where some may go no further."""
        if self._grower.leaf_of is not None:
            leaf_of = self._grower.leaf_of
            trees = 0 if len(leaf_of) == 1 else places.trees.repeat(crowd.sizes)
            leaf_of[trees, crowd.rows] = places.ids.repeat(crowd.sizes)

    def _overrule(self, claimed: dict[int, Choice], batch: Batch, ids: Ints, choices: Choices) -> Reasons:
        """The scored nodes' stops, once the choices by hand are made."""
        stops = np.zeros(len(ids), dtype=np.int8) if choices.stops is None else choices.stops
        for position, node in enumerate(ids.tolist()):
            if (choice := claimed.get(node)) and choice.column is None:
                stops[position] = stops[position] or CODE["chosen by hand"]
            elif choice:
                crowd, candidates = (
                    batch.crowd.select(np.array([position])),
                    Candidates(choices.scores, position),
                )
                self._by_hand[node] = choice.split(
                    candidates, batch.impurity.item(position), crowd, self._rules
                )
                stops[position] = 0
        return stops
