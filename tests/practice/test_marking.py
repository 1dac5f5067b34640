import math
from functools import cache, partial

import numpy as np
import pytest
from practice.seeded import entropy, gini, marks_for, random_study, split_of, work, written
from practice.students import gain_by_hand, honest_gains
from studies import study_of

from treestep.app.explain import splitting
from treestep.app.explain.node_explainer import NodeExplainer
from treestep.app.practice.checking import check
from treestep.app.practice.formulas import EXACT
from treestep.app.practice.guessing import mark_choice
from treestep.app.practice.slips import Slip
from treestep.app.practice.typed import parse_typed
from treestep.app.practice.worksheet import worksheet

SEEDS = range(60)
HOMEWORK = "x,plus,minus\na,10,7\nb,3,4", {"class_counts": ["plus", "minus"]}


@cache
def split(seed, criterion="entropy"):
    return split_of(random_study(seed, criterion=criterion, max_depth=1), seed % 3)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.971", 0.97095),
        ("0,971", 0.97095),
        (".97", 0.97095),
        ("0.970", 0.97095),
        ("≈ 0.971 bits", 0.97095),
        ("97.1 %", 0.97095),
        ("9.71e-1", 0.97095),
        ("5/14", 5 / 14),
        ("2,5 / 14", 2.5 / 14),
        ("½", 0.5),
        ("−0,025", -0.0253),
        ("1,234", 1234),
        ("1,234", 1.2341),
        ("1.234,5", 1234.5),
        ("０.９７", 0.971),
        ("0.38", 0.375),
        ("0.37", 0.375),
        ("1", 1),
    ],
)
def test_a_number_is_read_however_it_is_written(text, number):
    assert any(typed.stands_for(number) for typed in parse_typed(text))


@pytest.mark.parametrize(("text", "number"), [("0.98", 0.971), ("0.96", 0.971), ("1", 0.971), ("0.49", 0.5)])
def test_a_number_that_no_rounding_gives_is_not_accepted(text, number):
    assert not any(typed.stands_for(number) for typed in parse_typed(text))


@pytest.mark.parametrize(
    "text", ["", "abc", "1/0", "nan", "inf", "1e999", "0.9.7", "-", "1 1/2", "9 5", "9" * 99]
)
def test_what_is_no_single_number_has_no_reading(text):
    assert parse_typed(text) == []


def passes_alone(seed, gain):
    """With no working shown, a gain is right, unless it is a tenth off and a slip gives it too."""
    mark, exact = marks_for(*split(seed), {"gain": gain})["gain"], split(seed)[1].gain
    in_doubt = "so does a slip" in mark.text and abs(float(gain) - exact) > exact / 10
    return mark.status == ("rough" if in_doubt else "right")


def truncate(number, places):
    return math.floor(number * 10**places + 1e-9) / 10**places


@pytest.mark.parametrize("places", [2, 3, 4])
@pytest.mark.parametrize("shorten", [round, truncate])
def test_right_working_is_never_marked_wrong(shorten, places):
    def keep(number):
        return shorten(number, places)

    for seed in SEEDS:
        at_the_end = {name: keep(value) for name, value in work(split(seed)[1]).items()}
        along_the_way = work(split(seed)[1], keep=keep)
        for figures in (at_the_end, along_the_way):
            marks = marks_for(*split(seed), written(figures, places))
            assert {mark.status for mark in marks.values()} == {"right"}, (seed, figures)
        assert passes_alone(seed, written(along_the_way, places)["gain"]), seed


@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain_ratio"])
def test_what_any_line_of_the_printed_working_adds_up_to_is_right(criterion):
    for seed in SEEDS:
        explainer, trial = split(seed, criterion)
        sheet = worksheet(explainer, trial)
        equations = [line for block in splitting.working(explainer, trial) for line in block.equations]
        cells = [*(line.impurity for line in sheet.lines), *sheet.results]
        for cell, equation in zip(cells, equations, strict=True):
            for stage in equation.stages:
                if not math.isnan(stage.value):
                    marks = marks_for(explainer, trial, written({cell.id: stage.value}))
                    assert marks[cell.id].status == "right", (seed, stage.text)


@pytest.mark.parametrize("places", [2, 3, 4])
def test_a_gain_from_two_rounded_figures_is_right(places):
    for seed in SEEDS:
        trial = split(seed)[1]
        gain = round(trial.known.impurity, places) - round(trial.weighted, places)
        assert passes_alone(seed, f"{gain:.{places}f}"), seed


def test_rounding_each_term_of_an_entropy_is_still_right():
    impurity = partial(entropy, keep=lambda term: round(term, 2))
    for seed in SEEDS:
        answers = written(work(split(seed)[1], impurity, keep=lambda value: round(value, 2)), 2)
        assert {mark.status for mark in marks_for(*split(seed), answers).values()} == {"right"}, seed


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ("play_tennis", {"criterion": "gain_ratio", "log_base": "e"}),
        ("restaurant", {"algorithm": "cart"}),
        ("loan_default", {"criterion": "error"}),
        ("penguins", {"algorithm": "c45"}),
        ("auto_mpg", {"max_depth": 2}),
    ],
)
def test_every_answer_shown_is_marked_right_and_is_what_the_formulas_give(table, settings):
    study = study_of(table, **settings)
    for node in [node for node in study.trace.nodes if node.candidates and node.replaces is None][:3]:
        for candidate in node.candidates[:7]:
            where = (study, node.id, candidate.question.column, "best")
            blank = check(*where, {})
            cells = [*(cell for line in blank["lines"] for cell in line["cells"]), *blank["results"]]
            answers = {cell["id"]: cell["answer"] for cell in cells}
            explainer, trial = split_of(study, candidate.question.column, node.id)
            assert [mark.status for mark in marks_for(explainer, trial, answers).values()] == ["right"] * len(
                cells
            )
            for cell in worksheet(explainer, trial).cells:
                assert cell.recompute({}, EXACT) == pytest.approx(cell.exact, abs=1e-9)


def unweighted(values, weights):
    return np.mean(values)


PLANTED = {
    Slip.NATURAL_LOG: ("entropy", "node.impurity", {"impurity": partial(entropy, log=math.log)}),
    Slip.LOG_10: ("entropy", "node.impurity", {"impurity": partial(entropy, log=math.log10)}),
    Slip.LOST_MINUS: ("entropy", "node.impurity", {"impurity": lambda counts: -entropy(counts)}),
    Slip.GINI_FOR_ENTROPY: ("entropy", "node.impurity", {"impurity": gini}),
    Slip.UNWEIGHTED: ("entropy", "weighted", {"average": unweighted}),
    Slip.SUMMED: ("entropy", "weighted", {"average": lambda values, weights: sum(values)}),
    Slip.REMAINDER: ("entropy", "gain", {"subtract": lambda before, after: after}),
    Slip.REVERSED: ("entropy", "gain", {"subtract": lambda before, after: after - before}),
    Slip.ENTROPY_FOR_GINI: ("gini", "node.impurity", {"impurity": entropy}),
    Slip.PURITY: ("gini", "node.impurity", {"impurity": lambda counts: 1 - gini(counts)}),
}


@pytest.mark.parametrize("slip", PLANTED)
def test_a_planted_slip_is_named_and_later_steps_get_credit(slip):
    criterion, where, habits = PLANTED[slip]
    own = {"impurity": gini if criterion == "gini" else entropy}
    named = 0
    for seed in SEEDS:
        explainer, trial = split(seed, criterion)
        slipped = work(trial, **{**own, **habits})
        if abs(slipped[where] - work(trial, **own)[where]) < 0.02:
            continue
        marks = marks_for(explainer, trial, written(slipped))
        assert marks[where].slip is slip, seed
        assert where == "gain" or marks["gain"].status in ("follows", "right"), seed
        named += 1
    assert named >= 30


@pytest.mark.parametrize(
    "slip", [Slip.NATURAL_LOG, Slip.LOG_10, Slip.LOST_MINUS, Slip.UNWEIGHTED, Slip.REMAINDER]
)
def test_a_slip_is_named_from_the_gain_alone(slip):
    named = 0
    for seed in SEEDS:
        explainer, trial = split(seed)
        slipped = work(trial, **PLANTED[slip][2])["gain"]
        if abs(slipped - trial.gain) >= 0.02:
            assert marks_for(explainer, trial, written({"gain": slipped}))["gain"].slip is slip, seed
            named += 1
    assert named >= 30


def test_a_miscount_is_named_and_all_that_rests_on_it_follows():
    for seed in SEEDS:
        explainer, trial = split(seed)
        first, *others = trial.branches
        counts = [first.counts[0] + 1, *first.counts[1:]]
        figures = work(trial._replace(branches=[first._replace(counts=counts), *others]))
        marks = marks_for(explainer, trial, {"0.count.0": str(counts[0]), **written(figures)})
        assert marks.pop("0.count.0").slip is Slip.MISCOUNT
        assert {mark.status for mark in marks.values()} <= {"right", "follows"}, seed


def test_a_miscounted_parent_gives_a_negative_gain_and_the_marking_points_at_the_counts():
    explainer, trial = split_of(study_of(*HOMEWORK))
    plus, minus = (f"node.count.{explainer.trace.classes.index(name)}" for name in ("plus", "minus"))
    answers = {plus: "15", minus: "9", "node.impurity": "0.954", "weighted": "0.980", "gain": "-0.026"}
    marks = marks_for(explainer, trial, answers)
    assert (marks[plus].slip, marks[minus].slip) == (Slip.MISCOUNT, Slip.MISCOUNT)
    assert [marks[name].status for name in ("node.impurity", "weighted", "gain")] == [
        "follows",
        "right",
        "follows",
    ]
    assert "never negative" in marks["gain"].text
    assert "the counts before the split" in marks["gain"].text
    assert marks_for(explainer, trial, {"gain": "-0.0253"})["gain"].slip is Slip.MISCOUNT
    right = marks_for(explainer, trial, {plus: "13", minus: "11", "gain": "0.0153"})
    assert {mark.status for mark in right.values()} == {"right"}


def test_the_highest_impurity_chosen_is_named():
    for seed in SEEDS:
        explainer = split(seed)[0]
        best, *_, worst = explainer.ranking
        assert mark_choice(explainer, best.question.column, {}).status == "right"
        assert mark_choice(explainer, worst.question.column, {}).slip is Slip.HIGHEST_IMPURITY, seed


def test_a_choice_that_follows_from_a_wrong_gain_gets_credit():
    explainer = NodeExplainer(study_of("play_tennis").trace, 0)
    assert mark_choice(explainer, 2, {}).status == "wrong"
    assert mark_choice(explainer, 2, {"0": "0,1"}).status == "follows"


def test_the_slips_of_variance_and_of_the_gain_ratio_are_named():
    explainer, trial = split_of(study_of("x,y\na,1.5\na,2.5\na,5\nb,9\nb,12"))
    ys = [1.5, 2.5, 5, 9, 12]
    for slip, value in {
        Slip.SAMPLE_VARIANCE: np.var(ys, ddof=1),
        Slip.DEVIATION: np.std(ys),
        Slip.SQUARES: 5 * np.var(ys),
    }.items():
        assert marks_for(explainer, trial, written({"node.impurity": value}))["node.impurity"].slip is slip
    tennis = split_of(study_of("play_tennis", criterion="gain_ratio"))
    assert marks_for(*tennis, {"ratio": "0.247"})["ratio"].slip is Slip.UNDIVIDED
    assert marks_for(*tennis, {"ratio": "0.262"})["ratio"].slip is Slip.WRONG_DIVISOR


def test_a_book_s_last_digit_is_right_and_too_few_digits_are_not_called_wrong():
    tennis = study_of("play_tennis")
    assert marks_for(*split_of(tennis, 0), {"gain": "0.246"})["gain"].status == "right"
    assert marks_for(*split_of(tennis, 2), {"gain": "0.151"})["gain"].status == "right"
    assert marks_for(*split_of(tennis), {"node.impurity": "0.9"})["node.impurity"].status == "rough"
    assert marks_for(*split_of(tennis), {"node.impurity": "0"})["node.impurity"].status == "wrong"


def test_a_figure_that_is_plainly_off_is_never_right():
    for seed in SEEDS:
        explainer, trial = split(seed)
        for name, value in work(trial).items():
            assert marks_for(explainer, trial, written({name: value + 0.04}, 2))[name].status == "wrong", seed


def status_of(seed, gain, **others):
    return marks_for(*split(seed), {**others, "gain": gain})["gain"].status


@pytest.mark.parametrize("places", [2, 3, 4])
def test_a_gain_is_right_whichever_steps_were_rounded_to_its_places(places):
    gains = [(seed, gain) for seed in SEEDS[:20] for gain in set(honest_gains(split(seed)[1], places))]
    assert [each for each in gains if not passes_alone(*each)] == []


def test_a_gain_that_no_student_s_rounding_gives_is_not_right():
    accepted = []
    for seed in SEEDS[:20]:
        trial = split(seed)[1]
        shares = [gain_by_hand(trial, habit, 3) for habit in ({"shares": 2}, {"shares": 2, "weights": 2})]
        assert {status_of(seed, gain) for gain in shares} == {"right"}, seed
        # Refusing a figure tries every rounding, so the seeds share out the figures that are further off.
        steps = [step for step in range(-20, 21) if abs(step) <= 4 or step % 5 == seed % 5]
        near = {f"{trial.gain + step / 1000:.3f}" for step in steps}
        strange = near - {*honest_gains(trial, 3), *shares}
        accepted += [(seed, gain) for gain in strange if status_of(seed, gain) == "right"]
    assert accepted == []


def test_working_to_fewer_places_than_the_answer_is_right_only_where_it_is_shown():
    # 0.94 − (5/14 × 0.97 + 5/14 × 0.97), with weights of 0.36, is 0.242. In full it is 0.2467.
    tennis = split_of(study_of("play_tennis"))
    shown = {"node.impurity": "0.94", **{f"{at}.impurity": "0.97" for at in "12"}}
    shown |= {f"{at}.weight": "0.36" for at in "12"}
    assert marks_for(*tennis, {**shown, "gain": "0.242"})["gain"].status == "right"
    assert marks_for(*tennis, {"gain": "0.242"})["gain"].status == "rough"
    assert marks_for(*tennis, {"gain": "0.253"})["gain"].status == "wrong"


def test_absurd_figures_are_marked_and_break_nothing():
    explainer, trial = split_of(study_of("play_tennis", criterion="gain_ratio"))
    names = [cell.id for cell in worksheet(explainer, trial).cells]
    for text in ("0", "-3", "9e99", "1e-99", "x"):
        for answers in (dict.fromkeys(names, text), {**dict.fromkeys(names[:2], text), "ratio": "0.777"}):
            assert marks_for(explainer, trial, answers)["ratio"].status != "right"
