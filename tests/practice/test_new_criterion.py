"""A criterion that is only added to the registry is marked, diagnosed and compared."""

from dataclasses import replace

import pytest
from studies import study_of

from treestep.app.compare import compare
from treestep.app.practice.checking import check
from treestep.app.practice.diagnosis import diagnose_number
from treestep.app.practice.quick import quick_check
from treestep.engine import GROWING, settings
from treestep.engine.criteria import CRITERIA, ClassCriterion


class Quartic(ClassCriterion):
    name = "quartic"
    impurity_name, symbol, gain_name = "quartic impurity", "Q", "quartic gain"

    def formula(self, shares):
        return 1 - shares.sum(lambda p: p**4)


# Of the 9 Yes and 5 No in play_tennis.
PURITY = (9 / 14) ** 4 + (5 / 14) ** 4


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(CRITERIA, "quartic", Quartic)
    monkeypatch.setitem(GROWING, "criterion", replace(GROWING["criterion"], choices=tuple(CRITERIA)))
    monkeypatch.setitem(
        settings._NEEDS_CLASSES, "criterion", (*settings._NEEDS_CLASSES["criterion"], "quartic")
    )


def impurity_cell(typed):
    sheet = check(study_of("play_tennis", criterion="quartic"), 0, 0, "best", {"node.impurity": typed})
    return sheet["lines"][0]["cells"][-1]


@pytest.mark.parametrize(
    ("number", "status", "slip"),
    [
        (1 - PURITY, "right", None),
        (1 - 0.64**4 - 0.36**4, "right", None),
        (PURITY, "wrong", "a lost “1 −”"),
        (1 - (9 / 14) ** 2 - (5 / 14) ** 2, "wrong", None),
    ],
)
def test_it_is_marked_by_its_own_formula(number, status, slip):
    mark = impurity_cell(f"{number:.4f}")["mark"]
    assert (mark["status"], mark["slip"]) == (status, slip)


def test_the_hint_quotes_its_formula():
    assert "then work out 1 − Σ p" in impurity_cell("")["hint"]


def test_i_got_offers_to_switch_to_it():
    found = diagnose_number(study_of("play_tennis"), {}, f"{1 - PURITY:.4f}", "")["findings"][0]
    assert found["switch"]["criterion"] == ["quartic"]


def test_quick_check_lists_it():
    [line] = [each for each in quick_check("6 2; 3 3", "2")["criteria"] if each["id"] == "quartic"]
    assert (line["name"], line["before"]) == ("Quartic impurity", f"{1 - PURITY:.4f}")


def test_compare_names_it():
    traces = (study_of("inbox", criterion=name).trace for name in ("entropy", "quartic"))
    assert "By quartic gain" in str(compare(*traces)[0])
