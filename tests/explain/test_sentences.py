import re

import pytest
from explain.telling import WEIGHTED, random_table, said, varied
from studies import study_of

from treestep.app.core.text import LONGEST_SENTENCE
from treestep.app.explain.abbreviation import brief_names
from treestep.app.explain.steps import sentence, sentences

XOR = "a,b,c,y\n0,0,k,n\n0,1,k,p\n1,0,k,p\n1,1,k,n\n"
GAPS = "a,y\np,A\np,A\nq,B\nq,B\n?,A\n"
DATES = "day,y\n2024-01-01,A\n2024-01-02,A\n2024-01-06,B\n2024-01-09,B\n"


def test_the_ten_students_read_as_a_story():
    assert said(study_of("ten_students", min_gain=0.05).trace) == [
        "Start with 10 rows: 4 Fail and 6 Pass. Their entropy (how mixed the classes are) is 0.971 bits. "
        "Which question lowers it most?",
        "Try Study hours. With one branch for each value, it lowers the entropy from 0.971 to 0.846: "
        "a gain of 0.125 bits.",
        "Try Tutoring. With one branch for each value, it lowers the entropy from 0.971 to 0.551: "
        "a gain of 0.420 bits. That is the best so far.",
        "Split on Tutoring: it gains 0.420 bits, ahead of Study hours at 0.125. "
        "It sends 6 rows to No and 4 to Yes.",
        "Next, the branch Tutoring = No, with 6 rows: 4 Fail and 2 Pass. They are still mixed: "
        "their entropy is 0.918 bits.",
        "Try Study hours. With one branch for each value, it lowers the entropy from 0.918 to 0.874: "
        "a gain of 0.044 bits.",
        "Tutoring = No becomes a leaf: the best split, on Study hours, gains 0.044 bits, below the minimum "
        "of 0.05. It predicts Fail, from 4 Fail and 2 Pass.",
        "Tutoring = Yes becomes a leaf: all 4 of its rows are Pass, so there is nothing left to ask.",
        "Done: the tree has 2 leaves and depth 1. It is right on 8 of 10 training rows (80%).",
    ]


@pytest.mark.parametrize(
    ("table", "settings", "kind", "words"),
    [
        (
            "iris",
            {},
            "split",
            "petal length ≤ 2.45: it gains 0.918 bits, tied with petal width. In a tie, the leftmost",
        ),
        ("restaurant", {}, "split", "Hun: it gains 0.252 bits, tied with Price, Res, Type and Est."),
        ("x,y\n1,A\n2,B\n2,B\n3,A\n", {}, "split", "Another cut does as well; the lowest is taken."),
        (
            "x,y\n1,Yes\n1,No\n",
            {},
            "leaf",
            "No and Yes tie at 1 row each, so the first in sorted order wins.",
        ),
        ("ten_students", {}, "leaf", "tie at 1 row each, so the parent node's class wins."),
        ("ten_students", {}, "leaf", "its rows are alike in every column"),
        ("restaurant", {}, "leaf", "Type = French becomes a leaf: no training row goes this way."),
        ("iris", {"max_depth": 1}, "leaf", "the depth limit of 1"),
        ("ten_points", {"min_samples_split": 7}, "leaf", "it has 6 rows, and a split needs at least 7"),
        ("ten_points", {"min_samples_leaf": 4}, "leaf", "too few for two branches of at least 4"),
        ("ten_students", {"min_samples_leaf": 3}, "leaf", "a branch with fewer than 3 rows"),
        ("ten_points", {"max_leaves": 3}, "leaf", "the limit of 3 leaves"),
        ("ten_points", {"max_leaves": 3}, "split", "share of rows × gain (0.190)"),
        (XOR, {}, "leaf", "no gain. It predicts n"),
        (XOR, {}, "leaf", "If it were split anyway, a later question"),
        (
            XOR,
            {"zero_gain": "split"},
            "split",
            "no column gains anything, but a later question may still help",
        ),
        ("x,y\n0,A\n0,A\n0,A\n1,A\n1,A\n1,B\n", {}, "split", "Every branch still predicts A"),
        (
            "x,y\n1,A\n2,A\n3,A\n4,A\n?,B\n?,B\n",
            {"algorithm": "cart"},
            "split",
            "whether x is missing: it gains 0.444",
        ),
        (
            "x,y\n1,A\n2,A\n5,B\n7,B\n?,A\n",
            {},
            "split",
            "Rows with no value take the ≤ branch",
        ),
        (DATES, {}, "split", "day ≤ 2024-01-04"),
        ("x,y\na,1\nb,2\nb,5\n", {}, "node", "1 of class 1, 1 of class 2 and 1 of class 5"),
        ("play_tennis", {"forced": "root:best:Wind"}, "split", "by hand: it gains 0.048 bits, against 0.247"),
        ("play_tennis", {"forced": "root:leaf"}, "leaf", "The root becomes a leaf: that was chosen by hand."),
        (
            "play_tennis",
            {"criterion": "gain_ratio"},
            "candidate",
            "entropy of 1.577, that is a gain ratio of 0.156",
        ),
        ("play_tennis", {"log_base": "10"}, "node", "0.283 hartleys"),
        (
            "play_tennis",
            {"criterion": "error"},
            "node",
            "error rate (the share outside the largest class) is 0.357",
        ),
        ("x,y\n1,1.5\n2,2.5\n3,5\n", {"max_depth": 1}, "leaf", "It predicts 2, the mean of its 2 rows."),
        (
            "iris",
            {"prune": "reduced_error", "holdout": 0.2},
            "node",
            "40 rows are set aside for validation and 30 for testing",
        ),
        (
            "weather_numeric",
            {"algorithm": "c45"},
            "candidate",
            "a threshold penalty of 0.201 for trying several cuts",
        ),
        ("weather_numeric", {"algorithm": "c45"}, "candidate", "below the average gain, 0.147"),
        ("weather_numeric", {"algorithm": "c45"}, "split", "midpoint, 77.5, moved down"),
        (
            GAPS,
            {"algorithm": "c45", "min_samples_leaf": 1},
            "candidate",
            "0.8 bits, allowing for 1 row with no value",
        ),
        (
            GAPS,
            {"algorithm": "c45", "min_samples_leaf": 1},
            "split",
            "2.5 rows to p and 2.5 to q. Rows with no value go down every",
        ),
        (
            "ten_students",
            {"algorithm": "c45"},
            "prune",
            "Collapse the split on Study hours under Tutoring = No",
        ),
        ("restaurant", {"prune": "pessimistic"}, "prune", "its heaviest branch, Type = Thai, is raised"),
        ("ten_points", {"prune": "penalty"}, "prune", "3 leaves cost 1.5 and a single leaf costs 1.5; a tie"),
        (
            "ten_students",
            {"prune": "cost_complexity", "alpha": 0.1},
            "prune",
            "by 0.026, no more than the price of a leaf, α = 0.1.",
        ),
        ("ten_students", {"prune": "cost_complexity", "alpha": 0.1}, "prune", "Pruning stops."),
        ("iris", {"prune": "cost_complexity"}, "prune", "Cross-validation chose α"),
        ("iris", {"prune": "reduced_error"}, "prune", "validation rows here, it gets"),
        (random_table(0, rows=200, values=15), {"algorithm": "cart"}, "candidate", "a heuristic"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_whatever_decided_a_step_is_said(table, settings, kind, words):
    assert words in " ".join(said(study_of(table, **settings).trace, kind))


def test_weights_are_said_to_count():
    assert "(counted by weight): 0.51 no and 0.49 yes" in said(study_of(WEIGHTED, {"weight": ["w"]}).trace)[0]


def test_a_validation_score_is_never_called_a_test_score():
    [summary] = said(study_of("iris", prune="reduced_error").trace, "summary")
    assert "of 50 validation rows" in summary
    assert "test" not in summary


def test_one_sentence_is_the_same_as_in_the_whole_list():
    for trace in varied()[:5]:
        assert [sentence(trace, index) for index in range(len(trace.steps))] == sentences(trace)


@pytest.mark.parametrize(
    ("names", "brief"),
    [
        (("Adelie Penguin (Pygoscelis adeliae)", "Gentoo penguin (P. papua)"), ("Adelie…", "Gentoo…")),
        (
            ("admitted_to_the_college", "admitted_to_the_school", "no"),
            ("admitted…college", "admitted…school", "no"),
        ),
        (("Passed the exam at last", "Passed the exam at last, twice"), ("…last", "…last…")),
        (
            ("Must resit in August", "Passed", "Passed with distinction"),
            ("Must resit…", "Passed", "…distinction"),
        ),
        (("Iris-setosa", "Iris-versicolor"), ("Iris-setosa", "Iris-versicolor")),
        (("The one and only class here",), ("The one and only class here",)),
    ],
)
def test_long_class_names_keep_the_words_that_tell_them_apart(names, brief):
    assert brief_names(names) == brief


def test_only_a_sentence_that_is_too_long_shortens_the_names_of_classes():
    names = [f"{kind} penguin, as the field notes of the southern station name it" for kind in "ABC"]
    rows = "".join(f'{x * x},"{names[x // 2]}"\n' for x in range(6))
    first, *rest = said(study_of(f"x,y\n{rows}").trace)
    assert first.startswith("Start with 6 rows: 2 A penguin…, 2 B penguin… and 2 C penguin… Their entropy")
    assert names[0] in " ".join(rest)


def test_sentences_are_short_and_agree_in_number():
    for text in (text for trace in varied() for text in said(trace)):
        assert len(text) <= LONGEST_SENTENCE, text
        assert text.endswith((".", "?")), text
        assert not re.search(r"(?<![\d.,])1 (rows|leaves|bits|cuts)|\bnan\b|\binf\b|  ", text), text
