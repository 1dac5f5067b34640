"""Every panel tells of the same split, counts and figures as the trace, on and off the usual path."""

import random
import re

import numpy as np
import pytest
from browser.plot_reading import shapes_in
from browser.stepping import at_step
from browser.walking import READ, SETTINGS, random_case

from treestep.app.core.numbers import amount, percent
from treestep.app.explain import names, phrases
from treestep.app.explain.node_explainer import NodeExplainer
from treestep.engine.table import Part
from treestep.engine.trace import decision_path, node_rows, sweep

# One for each kind of tree, and a second for C4.5, with gaps in its table.
SEEDS = [*range(len(SETTINGS)), 9]
COLOURS = ["#e39b00", "#8f5cc4", "#11949a"]
MOST_STEPS = 9
# The two sets of tabs between them show every panel that follows the step.
TABS = ["tabs=tree,space,candidates,rows", "tabs=accuracy,mosaic,predict,working&view.list=1"]


def prints(text, value):
    """Whether a printed number is the value, rounded to its digits."""
    digits = text.replace("−", "-").replace(",", "")
    if "e" in digits:
        return float(digits) == pytest.approx(value, rel=0.06)
    return abs(float(digits) - value) <= 0.5001 * 10 ** -len(digits.partition(".")[2])


def print_all(texts, values):
    return len(texts) == len(values) and all(map(prints, texts, values))


class Moment:
    """One step of a trace, with the split that the user is trying, if any."""

    def __init__(self, trace, index, tried=None):
        self.trace, self.index, self.step, self.tree = trace, index, trace.steps[index], trace.tree_at(index)
        self.node, self.explainer = trace.nodes[self.step.node], NodeExplainer(trace, self.step.node)
        # A node of rows that lack an axis's value has no place on the plot.
        self.has_gaps = any(np.isnan(column.values).any() for column in trace.table.features)
        self.trying, self.question = tried is not None, tried
        if not tried and self.step.kind == "split":
            self.question = self.node.split.question
        elif not tried and self.step.kind == "candidate":
            self.question = self.explainer.candidates[self.step.column].question
        if self.question:
            self.column = trace.table.features[self.question.column]
            self.label, self.trial = (
                names.label(self.column, self.question),
                self.explainer.evaluate(self.question),
            )

    def status(self, node):
        if node in self.tree.children:
            return "split"
        later = self.trace.steps[self.index + 1 :]
        return "waiting" if any(s.node == node and s.kind in ("split", "leaf") for s in later) else "leaf"

    def branch_of(self, row):
        """None for a row that C4.5 shares out."""
        question, value = self.question, self.column.values[row]
        if question.kind == "missing":
            return int(np.isnan(value))
        if question.kind == "threshold":
            return question.missing if np.isnan(value) else int(value > question.threshold)
        code = -1 if np.isnan(value) else int(value)
        return next((at for at, group in enumerate(question.groups) if code in group), None)


def check_sentence(seen, now):
    if not now.question:
        return
    if now.trying or now.step.kind == "split":
        assert f"on {names.split(now.column, now.question)}" in seen["sentence"]
    if now.trying:
        made = now.status(now.node.id) == "split" and now.question == now.node.split.question
        assert not (made and "Split here instead" in seen["offers"])
    elif now.step.kind == "split":
        for branch, child in enumerate(now.node.children):
            way, size = names.edge(now.column, now.question, branch), now.trace.nodes[child].samples
            if now.question.kind == "threshold":
                way = f"the {way[0]} branch"
            elif now.question.kind == "subset" and len(now.question.groups[branch]) > 2:
                way = "(those|the rest)"
            assert re.search(rf" {amount(size) if size else 'none'}( rows?)? to {way}", seen["sentence"])


def check_tree(seen, now):
    assert seen["nodes"]
    for shown in seen["nodes"]:
        node, status = now.trace.nodes[shown["id"]], now.status(shown["id"])
        assert node.id in now.tree.nodes()
        assert status in shown["kinds"] or (status == "split" and "folded" in shown["kinds"])
        assert prints(re.search(r"([\d.]+) rows?:", shown["says"])[1], node.samples)
        for label, rows in zip(now.trace.classes, node.counts, strict=True):
            said = re.search(rf"([\d.]+) {label}", shown["says"].partition(" row")[2])
            assert prints(said[1], rows) if said else not rows


def check_plot(seen, now):
    if now.question and now.step.kind != "summary":
        assert seen["plot"].endswith(f"Cut on {now.column.name}: {now.label}.")
    elif not now.question:
        assert "Cut on" not in seen["plot"]
    check_shapes(seen, now)


def check_shapes(seen, now):
    """Plotly's boxes and lines are the tree's, from the node that the trail ends at."""
    trace, tree, top, layout = now.trace, now.tree, seen["top"], seen["layout"]
    axes = [next(c for c in trace.table.features if c.name == name) for name in seen["axes"]]
    assert now.step.kind == "prune" or now.node.id in tree.nodes(top)
    shown = [top]
    for node in shown:
        if node in tree.children and trace.nodes[node].split.feature in seen["axes"]:
            shown += tree.children[node]
    ends = [node for node in shown if not set(tree.children.get(node, ())) & set(shown)]
    tiles = list(shapes_in(layout, "region", "divided"))
    for node in ends if tree.children else ():
        for row in node_rows(trace, node).index:
            x, y = (column.values[row] for column in axes)
            if np.isnan(x + y):
                continue
            [(kind, colour)] = [
                tile[4:] for tile in tiles if tile[0] < x <= tile[1] and tile[2] < y <= tile[3]
            ]
            assert (kind == "divided") == (node in tree.children)
            assert not trace.classes or colour == COLOURS[trace.classes.index(trace.nodes[node].prediction)]
    for side, column in enumerate(axes):
        if column.categories is None:
            low, high = layout[f"{'xy'[side]}axis"]["range"]
            splits = [trace.nodes[node].split for node in shown if node not in ends]
            made = {split.question.threshold for split in splits if split.feature == column.name}
            lines = [line[2 * side : 2 * side + 2] for line in shapes_in(layout, "cuts")]
            drawn = {start for start, end in lines if start == end}
            assert drawn <= made
            assert now.has_gaps or drawn == {at for at in made if low <= at <= high}
            if now.question and now.column is column and now.question.threshold is not None:
                own = [line[2 * side] for line in shapes_in(layout, "split")]
                assert set(own) == {now.question.threshold} or (now.has_gaps and not own)
    if "Divided further" in seen["caption"]:
        others = {trace.nodes[n].split.feature for n in tree.nodes(top) if n in tree.children}
        assert set(re.search(r"further by ([\w, ]+)\.", seen["caption"])[1].split(", ")) == others - set(
            seen["axes"]
        )


def check_candidates(seen, now):
    if now.question:
        [(name, label, weighted, score)] = seen["candidate"]
        assert (name.startswith(now.column.name), label) == (True, now.label)
        assert print_all([weighted, score], [now.trial.weighted, now.trial.score])
    else:
        assert not seen["candidate"]
    if seen["unscored"]:
        assert now.status(now.node.id) == "leaf" or "a leaf:" not in seen["unscored"]
        assert now.step.kind != "split"
    elif now.node.split and not any(
        s.node == now.node.id and s.kind == "split" for s in now.trace.steps[now.index + 1 :]
    ):
        [(name, label, *_)] = seen["winner"]
        made = now.node.split
        assert name.startswith(made.feature)
        assert label == names.label(phrases.column_of(now.trace, made.question), made.question)
    else:
        assert not seen["winner"]


def check_curve(seen, now):
    if not now.question:
        assert (seen["slider"], seen["listed"]) == (None, None)
        return
    ranked_by = now.trial.gain if now.trace.algorithm.corrects_gain else now.trial.score
    if seen["slider"]:
        label, score = seen["slider"].split(", scoring ")
        assert (label, prints(score, ranked_by)) == (now.label, True)
    elif seen["listed"]:
        label, *_, weighted, score = seen["listed"]["cells"]
        assert (label, print_all([weighted, score], [now.trial.weighted, ranked_by])) == (now.label, True)
        yes = names.named_branch(now.question)
        for counts, branch in zip(seen["listed"]["sides"], (yes, 1 - yes), strict=False):
            assert print_all(counts, now.trial.branches[branch].counts)
    else:
        for at, (shown, branch) in enumerate(zip(seen["branches"], now.trial.branches, strict=True)):
            assert shown["cells"][0] == names.edge(now.column, now.question, at)
            assert not branch.samples or print_all(shown["counts"], branch.counts)
            assert not branch.samples or prints(shown["cells"][-1], branch.impurity)


def check_rows(seen, now):
    if not now.question:
        return
    groups = [(group["title"], group["rows"]) for group in seen["groups"]]
    here = sorted(node_rows(now.trace, now.node.id).index.tolist())
    for branch in range(now.question.branches):
        if rows := [row for row in here if now.branch_of(row) == branch]:
            assert (names.condition(now.column, now.question, branch), rows) in groups


def check_working(seen, now):
    if now.question:
        assert any(
            title.endswith(f" of {names.split(now.column, now.question)}") for title in seen["working"]
        )


def check_accuracy(seen, now):
    scores = [score for part in Part if (score := now.trace.score(part, now.tree)) is not None]
    if now.trace.classes:
        assert seen["readings"] == list(map(percent, scores))
        assert now.step.kind != "summary" or all(f"({text})" in seen["sentence"] for text in seen["readings"])
    else:
        assert print_all(seen["readings"], scores)


def check_mosaic(seen, now):
    assert set(seen["tiles"]) == {leaf for leaf in now.tree.leaves() if now.trace.nodes[leaf].samples}
    only_tried = now.question and (now.trying or now.step.kind == "candidate")
    assert seen["tried_tiles"] == (sum(b.samples > 0 for b in now.trial.branches) if only_tried else 0)


def check_predict(seen, now):
    trace = now.trace
    value = trace.predict_codes(trace.table.features, now.tree)[0]
    said = re.match(r"Predicts ([^:]+)", seen["answer"])[1]
    assert said == trace.classes[int(value)] if trace.classes else prints(said, value)
    for text, turn in zip(
        seen["turns"], decision_path(trace, trace.table.features, 0, now.tree), strict=True
    ):
        waits = now.status(turn.node) == "waiting" and trace.nodes[turn.node].samples > 0
        assert ("not decided yet" in text) == waits


CHECKS = [
    (check_sentence, check_tree, check_plot, check_candidates, check_curve, check_rows),
    (check_sentence, check_accuracy, check_mosaic, check_predict, check_curve, check_working),
]


def steps_to_visit(trace, chance):
    """Every choice by hand, the end, and some of each other kind, in no order."""
    steps = trace.steps
    by_hand = [
        at for at, s in enumerate(steps) if s.kind in ("split", "leaf") and trace.nodes[s.node].by_hand
    ]
    kinds = ("node", "candidate", "split", "leaf", "prune", "summary")
    of_kind = [[at for at, step in enumerate(steps) if step.kind == kind] for kind in kinds]
    wanted = {*by_hand, *(chance.choice(some) for some in of_kind if some)}
    wanted.update(chance.sample(range(len(steps)), min(max(MOST_STEPS - len(wanted), 0), len(steps))))
    return chance.sample(sorted(wanted), len(wanted))


def try_another(page, now, chance):
    """Click some other split in the Candidates or in the list. Gives its question."""
    lines = page.locator(":is(table.candidates, .curve-trials) tbody tr:has(.number):not(.chosen):visible")
    if not lines.count():
        return None
    line = lines.nth(chance.randrange(lines.count()))
    cells = [" ".join(text.split()) for text in line.locator("th, td").all_text_contents()]
    if line.locator("th").count():
        features = now.trace.table.features
        column, label = next(at for at, c in enumerate(features) if cells[0].startswith(c.name)), cells[1]
    else:
        column, label = now.question.column, cells[0]
    line.dispatch_event("click")
    cuts = sweep(now.trace, now.node.id, column)
    questions = [now.node.split.question] if now.node.split else []
    questions += [candidate.question for candidate in now.node.candidates]
    questions += map(cuts.question, range(len(cuts)))
    feature = now.trace.table.features[column]
    return next(q for q in questions if q.column == column and names.label(feature, q) == label)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_panel_agrees_with_the_trace(seed, visit, upload):
    case, chance = random_case(seed), random.Random(seed)
    query = case.query(upload(case.text.encode()))
    for tabs, checks in zip(TABS, CHECKS, strict=True):
        page = visit(f"{query}&{tabs}")
        for index in steps_to_visit(case.trace, chance):
            page.get_by_label("Step", exact=True).fill(str(index + 1))
            at_step(page, index + 1)
            hold(page, checks, now := Moment(case.trace, index))
            if chance.random() < 0.6 and (tried := try_another(page, now, chance)):
                hold(page, checks, Moment(case.trace, index, tried))
                page.keyboard.press("Escape")


def hold(page, checks, now):
    """A tried split's curve arrives with no change of step, so a panel may take a moment."""
    for patience in range(20, -1, -1):
        seen = page.evaluate(READ)
        try:
            for check in checks:
                check(seen, now)
        except (AssertionError, ValueError) as error:
            if not (patience and now.trying):
                error.add_note(f"At {page.url}, trying {now.trying and now.question}: {seen}")
                raise
            page.wait_for_timeout(100)
        else:
            return
