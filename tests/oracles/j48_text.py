"""Compares a trace with the tree that Weka's J48 prints."""

import re
from itertools import zip_longest

_NUMBER = r"-?\d+(?:\.\d+)?(?:E-?\d+)?"
_LINE = re.compile(rf"(.*?)(?: (<=|>) ({_NUMBER}))?(?:: (.*) \(({_NUMBER})(?:/({_NUMBER}))?\))?")


def settings_for(options):
    """Our settings for J48's command-line options."""
    settings = {"algorithm": "c45", "prune": "none" if "-U" in options else "pessimistic"}
    for flag, name in (("-M", "min_samples_leaf"), ("-C", "confidence")):
        if flag in options:
            settings[name] = options[options.index(flag) + 1]
    return settings


def first_mismatch(trace, printed):
    """Our line and J48's where they first differ, or None."""
    for ours, theirs in zip_longest(_lines(trace, trace.nodes[trace.final_root]), printed):
        if ours is None or theirs is None or not _same(ours, theirs):
            return ours, theirs
    return None


def _lines(trace, node, depth=0):
    """(words, comparison, threshold, leaf) for each branch, in J48's order."""
    if node.split is None and depth == 0:
        yield "", None, None, node
    for position, child in enumerate(trace.nodes[child] for child in node.children):
        question = node.split.question
        column = trace.table.features[question.column]
        words, leaf = "|   " * depth + column.name, None if child.children else child
        if column.categories is None:
            yield words, ("<=", ">")[position], question.threshold, leaf
        else:
            yield f"{words} = {column.categories[question.groups[position][0]]}", None, None, leaf
        yield from _lines(trace, child, depth + 1)


def _same(ours, theirs):
    words, comparison, threshold, leaf = ours
    their_words, their_comparison, their_threshold, label, weight, wrong = _LINE.fullmatch(theirs).groups()
    if (words.split(), comparison, leaf and leaf.prediction) != (
        their_words.split(),
        their_comparison,
        label,
    ):
        return False
    # J48 prints thresholds to six places and weights to two.
    if comparison and abs(threshold - float(their_threshold)) > 1e-6:
        return False
    return leaf is None or (
        abs(leaf.samples - float(weight)) < 0.00501
        and abs(leaf.samples - max(leaf.counts) - float(wrong or 0)) < 0.00501
    )
