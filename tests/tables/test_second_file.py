import pytest
from table_text import content, read, values

from treestep.app.tables import read_like, read_row, with_test_rows
from treestep.engine import grow_table
from treestep.engine.errors import InputError
from treestep.engine.table import Part

FIRST = "size,colour,class / 1.5,red,yes / 2.5,green,yes / 3.5,red,no / 4.5,green,no"


def like(text, first=FIRST, **settings):
    return read_like(read(first, **settings), text.replace(" / ", "\n").encode(), "more.csv")


def test_columns_are_matched_by_name_and_spelt_as_in_the_first_file():
    rows = like("Colour;note;size / RED;x;1,25 / blue;y;?")
    assert [values(column) for column in rows.features] == [[1.25, None], ["red", "blue"]]
    assert (rows.target, rows.cells(0)) == (None, ["RED", "x", "1,25"])
    assert "“blue”" in rows.notes[0]


@pytest.mark.parametrize(
    ("first", "text", "expected"),
    [
        ("x,y / 1,a / 2,b", "x / 4.5", [4.5]),
        ("x,y / 1,a / 2,b", "4.5 / 6", [4.5, 6]),
        ("x;y / 1,5;a / 2,5;b", "x / 4,5 / 1.250", [4.5, 1250]),
        ("a,y / p,A / q,B", "a / r", ["r"]),
        ("a,y / 007,A / x,B / x,B", "a / 007 / 7", ["007", "7"]),
        ("Home state,y / New York,A / Ohio,B", "Home state / New York", ["New York"]),
        ("d,y / 13/01/1970,A / 14/01/1970,B", "d / 01/02/1970", [31]),
        ("1.5,a / 2.5,b", "3.5,a", [3.5]),
        ("p,A / q,B / p,A / q,A", "q / p", ["q", "p"]),
    ],
)
def test_a_few_rows_are_read_with_the_first_files_habits(first, text, expected):
    assert values(like(text, first).features[0]) == expected


def test_an_absent_feature_is_named():
    with pytest.raises(InputError, match=r"more\.csv: There is no column “colour”"):
        like("size,shade / 1,red")


def test_a_typed_row_may_leave_features_out_but_not_put_words_for_numbers():
    row = read_row(read(FIRST), {"colour": " Green"})
    assert [values(column) for column in row.features] == [[None], ["green"]]
    with pytest.raises(InputError, match="“size” takes a number, not “big”"):
        read_row(read(FIRST), {"size": "big"})


def test_test_rows_are_scored_and_leave_the_tree_as_it_was():
    first = read("colour,class / red,yes / red,yes / green,no")
    joined = with_test_rows(first, b"class,colour\nYES,red\nno,blue\n,red\nmaybe,green", "test.csv")
    assert content(joined)["colour"][3:] == ["red", "blue", "green"]
    assert joined.table.parts.tolist() == [Part.TRAIN] * 3 + [Part.TEST] * 3
    assert joined.cells(3) == ["red", "YES"]
    trace = grow_table(joined.table, {})
    assert trace.summary.test_score == pytest.approx(1 / 3)
    assert trace.summary.leaves == grow_table(first.table, {}).summary.leaves


def test_test_rows_keep_their_counts():
    first = read("x,plus,minus / a,3,1 / b,0,2", class_counts=["plus", "minus"])
    assert with_test_rows(first, b"x,minus,plus\na,4,6", "test.csv").table.weights.tolist() == [1, 3, 2, 4, 6]
