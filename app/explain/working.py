"""The working behind each step of a trace."""

from treestep.app.explain import closing, growth, leaves, phrases, ratio, verdicts
from treestep.app.explain.arithmetic import Block, Working, equation, number, share, word
from treestep.app.explain.bench import Bench
from treestep.app.explain.numbers import figure
from treestep.app.explain.text import bold, capital, rich, series
from treestep.engine.nodes import Split, Step
from treestep.engine.trial import Trial


def of_step(bench: Bench, step: Step) -> Working:
    """`bench` holds the step's node."""
    match step.kind:
        case "node":
            return [bench.impurity()]
        case "candidate":
            assert step.column is not None
            return of_candidate(bench, step.column)
        case "split":
            return [*of_split(bench), *choice(bench)]
        case "leaf":
            return _leaf(bench)
        case "prune":
            return verdicts.working(bench.trace, step)
        case "summary":
            return closing.working(bench.trace)


def of_candidate(bench: Bench, column: int) -> Working:
    trial, blocks = bench.trials[column], bench.candidate_working(column)
    if not bench.trace.rules.is_c45:
        return blocks
    feature = bench.trace.table.features[column]
    return [*blocks, *ratio.threshold_rules(bench.trace, feature, feature.values[bench.crowd.rows], trial)]


def of_split(bench: Bench) -> Working:
    """The working of the split that was made."""
    assert bench.node.split
    question = bench.node.split.question
    best: Trial | None = bench.trials.get(question.column)
    if best and best.question == question:
        return of_candidate(bench, question.column)
    return bench.working(bench.work_out([question])[0])


def choice(bench: Bench) -> Working:
    """Why the split won."""
    trace, node, chosen = bench.trace, bench.node, bench.node.split
    assert chosen
    if chosen.by_hand:
        return []
    running = [f"{c.feature} {figure(c.score, 4)}" for c in bench.ranking if not c.excluded]
    tie = " In a tie, the leftmost column of the table wins." if chosen.tied_with else ""
    title = rich(f"The largest {bench.measure.score} is that of {bold(chosen.feature)}")
    ranking = [Block(title, (), f"{series(running, 6)}.{tie}")] if len(running) > 1 else []
    return [*ratio.average(trace, node), *ranking, *_priority(bench, chosen)]


def _priority(bench: Bench, chosen: Split) -> Working:
    trace, node = bench.trace, bench.node
    if trace.settings.order != "best" or node.parent is None:
        return []
    product = share(number(node.samples), number(trace.nodes[0].samples)) * number(chosen.gain)
    line = equation(
        word("Priority"),
        word("share of rows") * word("Gain"),
        product,
        value=growth.priority(trace, node, chosen),
    )
    return [Block(rich("Why this node is split now"), (line,), "Best first: no waiting node has more.")]


def _leaf(bench: Bench) -> Working:
    trace, node = bench.trace, bench.node
    why = f"{capital(leaves.reason(trace, node))}."
    title = rich(f"The leaf predicts {bold(phrases.prediction(node))}")
    if not node.samples:
        return [Block(title, (), f"{why} It takes its parent's prediction.", key=True)]
    if node.stop in ("no gain", "gain too small") and node.candidates:
        return [*of_candidate(bench, bench.ranking[0].question.column), prediction(bench, why)]
    if node.stop == "pure" or not trace.classes:
        return [bench.impurity(), prediction(bench, why)]
    return [bench.impurity()._replace(key=False), prediction(bench, why)._replace(key=True)]


def prediction(bench: Bench, why: str) -> Block:
    trace, node = bench.trace, bench.node
    title = rich(f"The leaf predicts {bold(phrases.prediction(node))}")
    if not trace.classes:
        return Block(title, (), f"That is the mean, ȳ. {why}")
    most = max(node.counts)
    line = equation(word("Share right"), share(number(most), number(node.samples)), value=most / node.samples)
    return Block(title, (line,), f"{phrases.class_tie(trace, node) or 'That is its commonest class.'} {why}")
