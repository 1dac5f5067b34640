"""What the lessons say in words, and so could not take from the engine, is true of the engine."""

from itertools import combinations_with_replacement, pairwise, product
from math import log, log2
from statistics import mean

import pytest

from treestep.app.learn.bags import Bag
from treestep.app.learn.ensemble import LessonEnsemble
from treestep.app.learn.tree import LessonTree

approx = pytest.approx


def asked_columns(tree):
    return {tree.trace.nodes[node].split.feature for node in tree.trace.tree.children}


def test_the_tennis_tree_asks_what_the_first_lesson_says():
    tennis = LessonTree("play_tennis")
    assert asked_columns(tennis) == set(tennis.columns) - {"Temperature"}
    assert tennis.root.child("Rain").split.column == "Wind"
    assert tennis.root.child("Sunny").split.column == "Humidity"
    assert tennis.root.child("Sunny").child("High").prediction == "No"
    days = [list(tennis.row(row).values())[1:-1] for row in range(tennis.size)]
    assert ["Rain", "Hot", "High", "Weak"] not in days
    assert len(tennis.path(*days[10]).nodes) == 3


@pytest.mark.parametrize("measure", ["entropy", "gini"])
def test_impurity_is_zero_when_pure_peaks_when_even_and_goes_by_shares_alone(measure):
    values = [getattr(Bag(12 - b, b), measure) for b in range(13)]
    assert values[0] == 0
    assert values == approx(values[::-1])
    assert all(low < high for low, high in pairwise(values[:7]))
    assert getattr(Bag(3, 1), measure) == approx(values[3])


def test_gini_is_the_chance_that_two_draws_differ():
    draws = list(product("A" * 9 + "B" * 3, repeat=2))
    assert Bag(9, 3).gini == approx(mean(first != second for first, second in draws))


def test_questions_never_beat_entropy_and_tell_every_class_apart():
    for filling in combinations_with_replacement(range(4), 8):
        mix = Bag(*map(filling.count, range(4)))
        assert mix.entropy - 1e-12 <= mix.mean_questions < mix.entropy + 1
        assert mix.entropy <= log2(len(set(filling))) + 1e-12
        ways = {mix.classes[label]: mix.questions[label] for label in set(filling)}
        assert len({tuple(way) for way in ways.values()}) == len(ways)
        assert all((name in asked) == yes for name, way in ways.items() for asked, yes in way)


def test_in_a_bag_that_halves_a_surprise_is_a_number_of_questions():
    halving = Bag(4, 2, 1, 1)
    assert halving.questions[0] == [("A", True)]
    assert [halving.surprise(label) for label in range(4)] == [len(way) for way in halving.questions]
    assert halving.mean_questions == halving.entropy
    assert Bag(2, 2, 2, 2).mean_questions == Bag(2, 2, 2, 2).entropy
    assert 0 < Bag(5, 1, 1, 1).mean_questions - Bag(5, 1, 1, 1).entropy < 0.1


def test_one_question_leaves_iris_a_pure_node_and_an_even_pair():
    root = LessonTree("iris", max_depth=2).root
    assert root.child(0).impurity == 0
    assert sorted(root.child(1).counts.values()) == [0, 50, 50]


def test_the_second_question_about_the_students_gains_a_little_and_changes_nothing():
    students = LessonTree("ten_students")
    root, untutored = students.root, students.root.child("No")
    assert root.split.column == "Tutoring"
    assert all(branch.impurity > 0 for branch in root.on("Study hours").evaluation.branches)
    assert root.child("Yes").contents == "4 Pass"
    assert [split.column for split in untutored.ranking] == ["Study hours"]
    assert 0 < untutored.split.gain < 0.05
    assert {untutored.child(edge).prediction for edge in ("High", "Low")} == {untutored.prediction}
    assert students.trace.tied_classes(untutored.child("High").node.id).rule == "parent"
    assert students.but(min_gain=0.05).summary[:3] == (2, 1, students.summary.train_score)


def test_the_ten_points_are_cut_as_described():
    points = LessonTree("ten_points", thresholds="observed")
    root, xs = points.root, sorted({float(points.row(row)["x"]) for row in range(points.size)})
    assert [cut.threshold for cut in root.cuts("x")] == xs[:-1]
    assert [root.split.column, root.child(0).split.column, root.child(0).child(1).split.column] == [*"xyx"]
    assert root.child(1).impurity == root.child(0).child(0).impurity == 0
    assert root.child(1).decided.index == points.end.index - 1
    last_a = max((float(row["x"]), row["y"]) for row in map(points.row, range(10)) if row["class"] == "A")
    assert last_a == (root.split.threshold, "2")


def test_midpoints_change_no_gain_and_no_row_of_the_table():
    observed, halfway = LessonTree("ten_points", thresholds="observed"), LessonTree("ten_points")
    assert observed.root.split.gain == halfway.root.split.gain
    assert observed.summary == halfway.summary


def test_entropy_minds_a_stray_more_than_gini_but_the_hills_are_close():
    gaps = [Bag(12 - b, b).entropy - Bag(12 - b, b).gini / Bag(6, 6).gini for b in range(1, 6)]
    assert gaps == sorted(gaps, reverse=True)
    assert 0 < min(gaps) <= max(gaps) < 0.12


def test_the_criteria_disagree_on_the_inbox_yet_answer_alike():
    by_entropy, by_gini = LessonTree("inbox"), LessonTree("inbox", criterion="gini")
    assert by_entropy.root.split.column == by_gini.root.child("Yes").split.column == "Known sender"
    assert by_gini.root.split.column == by_entropy.root.child("No").split.column == "Mentions money"
    assert by_entropy.root.split.branch("Yes").impurity == 0
    assert [min(branch.counts) for branch in by_gini.root.split.evaluation.branches] == [1, 1]
    for tree in (by_entropy, by_gini):
        mails = product(["Yes", "No"], repeat=2)
        assert [mail for mail in mails if tree.path(*mail).prediction == "Spam"] == [("No", "Yes")]


def test_the_students_number_wins_on_gain_and_says_nothing_of_a_newcomer():
    trapped = LessonTree("ten_students", categorical="Student")
    assert (trapped.root.split.column, trapped.summary.depth) == ("Student", 1)
    assert trapped.root.split.gain == approx(trapped.root.impurity)
    newcomers = product(["11"], ["High", "Low"], ["Yes", "No"])
    assert {trapped.path(*student).prediction for student in newcomers} == {trapped.root.prediction}


def test_gain_ratio_cures_the_students_root_but_not_their_second_level_or_the_days():
    students = LessonTree("ten_students", categorical="Student", criterion="gain_ratio").root
    assert (students.split.column, students.child("No").split.column) == ("Tutoring", "Student")
    days = LessonTree("play_tennis", categorical="Day", criterion="gain_ratio").root
    assert [split.column for split in days.ranking[:2]] == ["Day", "Outlook"]
    assert days.split.evaluation.ratio == approx(days.impurity / log2(days.rows))


def test_c45_shuts_the_day_out_and_so_does_the_reader():
    careful = LessonTree("play_tennis", categorical="Day", algorithm="c45")
    assert "Day" not in asked_columns(careful)
    assert careful.trace.unusable(0) == {0: "too few rows"}
    assert any("Day" in note for note in LessonTree("play_tennis").source.notes)


def test_neither_switch_gains_alone():
    stuck = LessonTree("two_switches")
    assert [split.gain for split in stuck.root.ranking] == [0, 0]
    assert stuck.root.node.stop == "no gain"
    assert stuck.but(zero_gain="split").root.split.column == "Hall switch"
    assert stuck.but(algorithm="cart").summary.train_score == 1


def test_a_worse_first_cut_gives_a_smaller_tree_on_xor():
    greedy, wise = LessonTree("xor"), LessonTree("xor", forced="root:0:x")
    assert wise.root.split.gain < greedy.root.split.gain < 0.06
    sliver = greedy.root.child(0)
    assert (greedy.root.split.column, sliver.impurity) == ("x", 0)
    assert sliver.rows <= 5
    assert wise.summary.leaves < greedy.summary.leaves
    assert wise.summary.train_score == greedy.summary.train_score == 1
    assert greedy.but(max_depth=wise.summary.depth).root.split.name == greedy.root.split.name


@pytest.fixture
def noisy():
    return LessonTree("noisy_corner", max_depth="none", holdout=0.5, seed=1)


def test_the_training_score_only_rises_while_the_test_score_turns(noisy):
    summaries = [noisy.but(max_depth=depth).summary for depth in (1, 2, 4, 6, "none")]
    training, test = [s.train_score for s in summaries], [s.test_score for s in summaries]
    assert training == sorted(training)
    assert training[-1] == 1
    assert test[0] < test[1] > test[-1]
    assert sum(leaf.rows == 1 for leaf in noisy.leaves) > 1


@pytest.mark.parametrize(
    "remedy",
    [{"max_depth": 2}, {"min_samples_leaf": 10}, {"prune": "reduced_error"}, {"prune": "cost_complexity"}],
    ids=str,
)
def test_each_remedy_finds_the_corner_and_helps_on_other_draws_too(noisy, remedy):
    tree = noisy.but(**remedy)
    assert tree.summary.test_score > noisy.summary.test_score
    corners = [(2, 2), (2, 8), (8, 2), (8, 8)]
    assert [tree.path(*corner).prediction for corner in corners] == [*"BBBA"]
    draws = [noisy.but(seed=seed) for seed in range(2, 10)]
    assert mean(d.but(**remedy).summary.test_score - d.summary.test_score for d in draws) > 0.04


def test_pruning_leaves_just_the_corner(noisy):
    pruned = noisy.but(prune="reduced_error")
    assert pruned.summary[:2] == (3, 2)
    assert asked_columns(pruned) == {"x", "y"}


def test_the_vote_beats_its_members_and_one_tree_on_most_draws():
    margins = []
    for seed in range(2, 8):
        bagged = LessonEnsemble("moons", ensemble="bagging", trees=30, holdout=0.5, seed=seed)
        single = LessonTree("moons", algorithm="cart", max_depth="none", holdout=0.5, seed=seed)
        margins.append(bagged.summary.test_score - max(bagged.mean_member_score, single.summary.test_score))
    assert margins[0] > 0
    assert sum(margin > 0 for margin in margins) > len(margins) / 2


def test_a_forest_varies_its_roots_where_bagging_does_not():
    alike, forest = (LessonEnsemble("penguins", ensemble=kind, trees=30) for kind in ("bagging", "forest"))
    assert alike.roots.count(alike.roots[0]) > alike.trees / 2
    assert len(set(forest.roots)) > len(set(alike.roots))
    alike, forest = (LessonEnsemble("penguins", ensemble=kind, holdout=0.3) for kind in ("bagging", "forest"))
    assert forest.mean_member_score < alike.mean_member_score


def test_adaboost_mends_its_one_mistake_and_ends_better_than_any_cut():
    ada = LessonEnsemble("ten_points", ensemble="adaboost", trees=3)
    first, (one, two, _) = ada.contribution(1), ada.model.members
    assert first.error * ada.rows == approx(1)
    assert first.weight == approx(log((1 - first.error) / first.error))
    missed = two.table.weights.argmax()
    truth = one.table.target.values[missed]
    assert (
        one.predict_codes(one.table.features)[missed]
        != truth
        == two.predict_codes(two.table.features)[missed]
    )
    assert ada.contribution(2).error > 0
    best_cut = LessonTree("ten_points", criterion="error", max_depth=1)
    assert best_cut.summary.train_score < ada.summary.train_score == 1


def test_a_tree_that_is_half_wrong_has_no_say_and_ends_boosting():
    coin = LessonEnsemble("two_switches", ensemble="adaboost")
    assert (coin.contribution(1).error, coin.contribution(1).weight, coin.trees) == (0.5, 0, 1)


def test_a_high_learning_rate_fits_sooner_and_then_overfits():
    def boosted(rate, seed):
        settings = {"trees": 40, "max_depth": 2, "learning_rate": rate, "holdout": 0.3, "seed": seed}
        return LessonEnsemble("sine", ensemble="gradient", **settings)

    slow, hasty = ([boosted(rate, seed) for seed in range(4)] for rate in (0.1, 1))
    assert all(each.summary.train_score > 0.9 for each in slow)
    assert min(each.summary.train_score for each in hasty) > max(each.summary.train_score for each in slow)
    assert mean(each.summary.test_score for each in hasty) < mean(each.summary.test_score for each in slow)
