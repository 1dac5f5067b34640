"""Studies to explain, and ways to read what is said about them."""

from functools import cache

import numpy as np
from studies import study_of

from treestep.app.core.text import plain
from treestep.app.explain import working
from treestep.app.explain.node_explainer import NodeExplainer
from treestep.app.explain.steps import sentences


def said(trace, kind=None):
    """The sentences of one kind of step, or of all."""
    texts = zip(trace.steps, sentences(trace), strict=True)
    return [plain(text) for step, text in texts if kind in (None, step.kind)]


def blocks(trace, kind=None):
    benches = cache(lambda node: NodeExplainer(trace, node))
    steps = [step for step in trace.steps if kind in (None, step.kind)]
    return [block for step in steps for block in working.of_step(benches(step.node), step)]


def worked(trace, kind=None):
    """The working of one kind of step, as one line of text."""
    lines = (
        line
        for block in blocks(trace, kind)
        for line in (
            plain(block.title),
            *(row for e in block.equations for row in e.text),
            block.note,
            block.gloss,
        )
    )
    return " ".join(" ".join(lines).split())


def random_table(seed, *, rows=60, classes=3, values=4, missing=0.1, scale=1.0, offset=0.0):
    """CSV text with two number columns and two of categories. With no classes the target is a number."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=rows), random.integers(0, 6, rows)
    c, d = random.integers(0, values, rows), random.integers(0, 3, rows)
    signal = a + 0.4 * b + c % 3 + random.normal(size=rows)
    target = [f"k{k}" for k in signal.argsort().argsort() * classes // rows]
    columns = [map(repr, a.tolist()), map(str, b), (f"c{v}" for v in c), (f"d{v}" for v in d)]
    cells = np.array([list(column) for column in columns], dtype=object).T
    cells[random.random(cells.shape) < missing] = "?"
    target = target if classes else map(repr, (offset + scale * signal).tolist())
    return "a,b,c,d,target\n" + "".join(
        f"{','.join(row)},{y}\n" for row, y in zip(cells, target, strict=True)
    )


WEIGHTED = "x,y,w\na,yes,0.24\na,no,0.01\nb,yes,0.25\nb,no,0.50\n"


@cache
def varied():
    """Traces that between them need every kind of working."""
    categories = {"categorical": ["c"]}
    weighted = "x,w,y\n" + "".join(f"{n},{1 + n % 3 / 4},{n * n % 17 / 3}\n" for n in range(12))
    studies = [
        study_of("play_tennis", criterion="gain_ratio", log_base="10"),
        study_of("ten_students", criterion="error", prune="penalty"),
        study_of("restaurant", prune="pessimistic", log_base="e"),
        study_of("iris", algorithm="cart", prune="cost_complexity", max_leaves=6),
        study_of("iris", prune="reduced_error", holdout=0.2),
        study_of(WEIGHTED, {"weight": ["w"]}),
        study_of(weighted, {"weight": ["w"]}, max_depth=2),
        study_of("x,y,w\na,p,1000000\na,q,1000900\nb,p,1000000\nb,q,1000000\n", {"weight": ["w"]}),
        study_of(random_table(1, rows=150, missing=0.2), algorithm="c45"),
        study_of(
            random_table(2, rows=600, classes=40, values=41), categories, criterion="gain_ratio", max_depth=1
        ),
        study_of(random_table(3, rows=300, classes=14), algorithm="cart", max_depth=4, prune="penalty"),
        study_of(random_table(4, classes=0), max_depth=3, prune="reduced_error", holdout=0.2),
        study_of(random_table(5, rows=20, classes=0, scale=1e-7), max_depth=2, prune="cost_complexity"),
        study_of(random_table(6, rows=20, classes=0, scale=3e9), max_depth=2),
        study_of(random_table(7, rows=20, classes=0, scale=0.01, offset=-1e7), max_depth=2),
    ]
    return [each.trace for each in studies]


@cache
def equations():
    return list({e.tex: e for trace in varied() for block in blocks(trace) for e in block.equations}.values())
