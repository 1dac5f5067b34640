import numpy as np
import pytest

from treestep.app.core.numbers import amount, apart, count, figure, mean, percent
from treestep.app.core.text import bold, rich, series
from treestep.app.explain import names
from treestep.engine.algorithms import midpoint
from treestep.engine.table import Column


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0.970950594, "0.9710"),
        (0.48, "0.48"),
        (1.0, "1"),
        (-0.0, "0"),
        (0.03125, "0.0313"),
        (-1.321928, "−1.3219"),
        (0.00123456, "0.00123"),
        (1.23456e-7, "1.23 × 10⁻⁷"),
        (-4.5e-9, "−4.5 × 10⁻⁹"),
        (203451.23, "203,451"),
        (1.2345678e20, "1.23457 × 10²⁰"),
    ],
)
def test_a_figure_keeps_its_significant_digits(number, text):
    assert figure(number, 4) == text


def test_numbers_that_are_compared_get_enough_digits_to_differ():
    assert apart(0.12341, 0.12344) == ("0.12341", "0.12344")
    assert apart(0.1 + 0.2, 0.3) == ("0.3", "0.3")


def test_a_large_mean_keeps_the_digits_in_which_its_values_differ():
    assert mean(1e9 + 0.0123, 1e-4) == "1,000,000,000.012"


def test_counts_agree_in_number():
    assert [count(n, "row") for n in (0, 1, 2.5, 1204)] == ["0 rows", "1 row", "2.5 rows", "1,204 rows"]
    assert amount(0.1 * 3 * 10) == "3"


def test_a_percentage_is_100_or_0_only_when_it_is_so():
    assert [percent(share) for share in (1, 0.99999, 0.00001, 0)] == ["100%", "99.999%", "0.001%", "0%"]


def test_a_long_series_says_how_many_are_left_out():
    assert series(list("abcdef")) == "a, b, c and 3 more"


def test_a_name_cannot_switch_bold_on():
    assert rich(f"**a** <b>b</b> {bold('*c*')}.") == ["**a** <b>b</b> ", "*c*", "."]


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (4, 5, "4.5"),
        (42.3, 42.4, "42.35"),
        (20240103, 20240104, "20240103.5"),
        (0, 1e-7, "0.00000005"),
        (1 / 3, 2 / 3 + 1e-9, "0.5"),
    ],
)
def test_a_threshold_reads_as_a_person_would_write_it(low, high, text):
    assert names.threshold(Column("x", np.array([low, high], dtype=float)), midpoint(low, high)) == text


@pytest.mark.parametrize("seed", range(20))
def test_a_printed_threshold_routes_every_row_as_the_tree_does(seed):
    random = np.random.default_rng(seed)
    spread = random.normal(size=40) * 10.0 ** random.integers(-14, 1)
    values = np.unique((random.normal() + spread) * 10.0 ** random.integers(-20, 20))
    column = Column("x", values)
    for low, high in zip(values[:-1].tolist(), values[1:].tolist(), strict=True):
        for cut in (low, midpoint(low, high)):
            printed = float(names.threshold(column, cut).replace("−", "-"))
            assert np.array_equal(values <= printed, values <= cut)


def test_a_date_threshold_shows_a_time_only_where_the_rows_need_one():
    days = Column("day", np.array([19723.0, 19724.0]), dates=True)
    hours = Column("day", np.array([19723.25, 19723.75]), dates=True)
    assert names.threshold(days, 19723.5) == "2024-01-01"
    assert names.threshold(hours, 19723.5).startswith("2024-01-01 12:00")
