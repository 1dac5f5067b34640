"""Random tables, settings and choices by hand, and what every panel says about a step of their trees."""

import json
import random
from typing import NamedTuple
from urllib.parse import urlencode

from studies import study_of

from treestep.engine.builder import write_path
from treestep.engine.errors import InputError
from treestep.engine.trace import Trace, node_path, node_rows

SETTINGS = [
    {"algorithm": "id3", "max_depth": 3},
    {"algorithm": "cart", "max_depth": 3},
    {"algorithm": "c45", "min_samples_leaf": 1, "confidence": 0.1},
    {"algorithm": "cart", "max_leaves": 5, "holdout": 0.25},
    {"algorithm": "id3", "max_depth": 3, "order": "breadth", "prune": "reduced_error"},
    {"algorithm": "cart", "max_depth": 3, "prune": "cost_complexity", "alpha": 0.05},
    {"algorithm": "id3", "max_depth": 2, "criterion": "gain_ratio", "min_samples_leaf": 3},
]


class Case(NamedTuple):
    text: str
    settings: dict
    trace: Trace

    def query(self, table):
        return urlencode({"table": table, **self.settings}, doseq=True)


def _table(chance, numeric_target):
    """Few rows, so that Rows lists them all. Mostly numbers, so that it keeps to its own card."""
    gaps, lines = chance.choice([0, 0.12]), ["length,width,age,colour,shape,outcome"]
    classes = ["ash", "elm", "oak"][: chance.choice([2, 3])]
    for _ in range(chance.randint(18, 28)):
        cells = [chance.randint(1, 9), chance.randint(2, 30) / 2, chance.randint(1, 4)]
        cells += [chance.choice(["red", "green", "blue", "pink"]), chance.choice(["flat", "round", "tall"])]
        signal = cells[0] / 5 + (cells[3] == "red") + chance.gauss(0, 0.6)
        outcome = round(signal + 10, 2) if numeric_target else classes[int(abs(signal)) % len(classes)]
        lines.append(
            ",".join(["" if chance.random() < gaps else str(cell) for cell in cells] + [str(outcome)])
        )
    return "\n".join(lines)


def _choice(chance, trace, node):
    """A leaf, a column's best, a threshold that may lie anywhere, or any subset."""
    path, column = write_path(node_path(trace, node)), chance.choice(trace.table.features)
    if node and chance.random() < 0.2:
        return f"{path}:leaf"
    value = chance.choice(column.values[node_rows(trace, node).index].tolist())
    if column.categories is None:
        return f"{path}:{value + chance.choice([0, 0.25, 0.5])}:{column.name}"
    if trace.algorithm.corrects_gain or chance.random() < 0.2:
        return f"{path}:best:{column.name}"
    return f"{path}:{json.dumps(chance.sample(column.categories, chance.randint(1, 2)))}:{column.name}"


def random_case(seed):
    chance, settings = random.Random(seed), {**SETTINGS[seed % len(SETTINGS)], "target": "outcome"}
    numeric_target = settings["algorithm"] == "cart" and chance.random() < 0.4
    text = _table(chance, numeric_target)
    trace, forced = study_of(text, **settings).trace, []
    for depth in (0, 1):
        # Some choices cannot apply, such as a threshold that every row falls below.
        for _ in range(chance.choice([0, 8, 8, 8])):
            grown = [n.id for n in trace.nodes if n.depth == depth and n.samples and n.replaces is None]
            grown = [
                node
                for node in grown
                if any(step.node == node and not step.verdict for step in trace.steps[:-1])
            ]
            if not grown:
                break
            choice = _choice(chance, trace, chance.choice(grown))
            try:
                trace = study_of(text, **settings, forced=[*forced, choice]).trace
            except InputError:
                continue
            forced.append(choice)
            break
    return Case(text, {**settings, "forced": forced}, trace)


# Everything that the open panels say, read in one call.
READ = """() => {
    const all = (selector, within = document) =>
        [...within.querySelectorAll(selector)].filter((element) => element.checkVisibility());
    const words = (element) => element?.textContent.replace(/\\s+/g, " ").trim();
    const one = (selector) => all(selector)[0];
    const counts = (cell) => all(".class-count", cell).map((each) => words(each).replace(/^\\D+/, ""));
    const cells = (row) => row && [...row.children].map(words);
    const groups = [];
    for (const line of all("table.rows tr[data-point]")) {
        const head = line.querySelector("th.group");
        if (head) groups.push({ title: words(head.querySelector(".title")), rows: [] });
        groups.at(-1).rows.push(Number(words(line.querySelector("td"))) - 1);
    }
    const listed = one(".curve-trials tr.chosen");
    return {
        sentence: words(one(".sentence")),
        offers: words(one(".sentence-offers")) ?? "",
        nodes: all("[data-panel=tree] .node[role=treeitem]").map((node) => ({
            id: Number(node.dataset.node),
            kinds: [...node.classList],
            says: words(node.querySelector("title")),
        })),
        plot: one(".space-stage")?.ariaLabel,
        top: Number(one(".space-trail [aria-current]")?.dataset.top),
        layout: one(".space-chart")?.layout,
        caption: words(one(".space-caption")),
        axes: all(".space-controls .space-axis-name").map(words),
        candidate: all("table.candidates tr.chosen").map(cells),
        winner: all("table.candidates tr.winner").map(cells),
        unscored: words(one("[data-panel=candidates] .empty")),
        slider: one(".curve-slider")?.ariaValueText,
        listed: listed && { cells: cells(listed), sides: all(".curve-side", listed).map(counts) },
        branches: all(".curve-groups tbody tr").map((row) => ({ cells: cells(row), counts: counts(row) })),
        groups,
        working: all(".shown .block h2").map(words),
        readings: all(".accuracy-readings b").map(words),
        tiles: all(".mosaic-tile[data-node]").map((tile) => Number(tile.dataset.node)),
        tried_tiles: all(".mosaic-tile.tried").length,
        answer: words(one(".predict-answer")),
        turns: all(".predict-way li").map(words),
    };
}"""
