"""Homework as students type it and mark books as teachers keep them, and their look-alikes."""

import pytest
from table_text import content, noted, read, values

from treestep.app.tables import read_like, table_csv

WORDS = "Sun,No / Rain,Yes / Sun,No / Rain,Yes / Rain,No"
MARKS = "Al,2,55.5 / Bo,1,30.5 / Cy,5,70.2 / Di,0,20.1"


def column(cells, name="v"):
    return read(f"{name}\tclass / " + " / ".join(f"{cell}\t{'AB'[n % 2]}" for n, cell in enumerate(cells)))


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("Homework 3, question 2", "Sky,Go"),
        ("Smith, Jane / Machine learning, week 4", "Sky,Go"),
        ("Name:,Jane Smith / Class:,10B", "Sky,Go"),
    ],
)
def test_a_title_as_wide_as_the_table_is_no_header(above, names):
    source = read(f"{above} / {names} / {WORDS}")
    assert content(source) == content(read(f"{names} / {WORDS}"))
    assert noted(source, "above the table")


@pytest.mark.parametrize("names", ["Sky,Go", "Sky,Play"])
def test_a_title_that_nothing_gives_away_is_pointed_at(names):
    assert noted(read(f"Smith,Jane / {names} / {WORDS}"), "header=2")


def test_the_name_of_the_classes_above_numbers_gives_a_title_away():
    assert read("Smith,Jane / Age,Play / 30,No / 41,Yes / 25,No").names == ("Age", "Play")


@pytest.mark.parametrize("top", ["Sky, Go / Sun,No", "Sky,Go /  / Fog,No", "Sky, Play / Fog,Maybe"])
def test_names_that_are_set_off_from_their_rows_stay_names(top):
    source = read(f"{top} / {WORDS}")
    assert (source.names[0], len(source.table)) == ("Sky", 6)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"Student,Tests, / ,T1,T2 / {MARKS}", ("Student", "T1", "T2")),
        ("Features,,Label / Sky,Wind,Go" + " / Sun,Low,No / Rain,High,Yes" * 2, ("Sky", "Wind", "Go")),
    ],
)
def test_a_heading_over_a_group_of_columns_gives_way_to_their_names(text, names):
    source = read(text)
    assert (source.names, source.grid.lines[0]) == (names, 3)


@pytest.mark.parametrize(
    ("rows", "first"),
    [
        ("[20-30),a / [30-40),b / [20-30),a", ["[20-30)", "[30-40)", "[20-30)"]),
        ('"(20, 30]",a / "(30, 40]",b', ["(20, 30]", "(30, 40]"]),
        ('"(1,2)",a / "(3,4)",b', ["(1,2)", "(3,4)"]),
        ("(4.25),a / (3.50),b", [-4.25, -3.5]),
        ("<5,>3 / <2,>4", ["<5", "<2"]),
        ("1. Klasse,a / 2. Klasse,b / 3. Klasse,a", ["1. Klasse", "2. Klasse", "3. Klasse"]),
        ("1. Low,a / 2. High,b / 1. Low,a", ["1. Low", "2. High", "1. Low"]),
    ],
)
def test_brackets_and_numbers_that_belong_to_a_cell_stay(rows, first):
    assert content(read(f"v,y / {rows}"))["v"] == first


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Yes|Y|y|No|N", "Yes|Yes|Yes|No|No"),
        ("Y|Y|Yes|N", "Yes|Yes|Yes|N"),
        ("Yes|Yes|TRUE|1|0|No", "Yes|Yes|Yes|Yes|No|No"),
        ("1|0|1|0|1|yes|no", "yes|no|yes|no|yes|yes|no"),
        ("M|Male|F|f|F", "Male|Male|F|F|F"),
        ("High|H|Low|L|Medium", "High|High|Low|Low|Medium"),
        ("+|-|–|−", "+|-|-|-"),
        ("<=30|≤30|<= 30|<=30|31-40|31 – 40", "<=30|<=30|<=30|<=30|31-40|31-40"),
        ("Part-time|Part time|part_time|Part-time", "Part-time|Part-time|Part-time|Part-time"),
        ("x||X|x", "x|(blank)|x|x"),
        ("✓||✓|", "✓|(blank)|✓|(blank)"),
    ],
)
def test_the_ways_to_write_one_label_are_one_label(cells, expected):
    source = column(cells.split("|"))
    assert content(source)["v"] == expected.split("|")
    assert content(read(table_csv(source))) == content(source)


@pytest.mark.parametrize("cells", ["A|B|Absent", "S|SSW|NW", "t|f|y|n", "A|AB|O", "H|Hot|High", "B+|B-|B"])
def test_codes_that_look_like_initials_stay_apart(cells):
    assert content(column(cells.split("|")))["v"] == cells.split("|")


def test_a_second_file_and_a_first_mean_the_same_by_initials_ticks_and_counts_of_days():
    first = read("Wind,Done,Seen,y / Yes,x,1970-01-02,A / No,,1970-01-03,B")
    more = read_like(first, b"Wind,Done,Seen\nN,,25572\ny,X,25573\n", "more.csv")
    assert list(map(values, more.features)) == [["No", "Yes"], ["(blank)", "x"], [3, 4]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2 hours|1 hour|3.5h|4 hrs", [2, 1, 3.5, 4]),
        ("2 hours|30 min|2 hours", ["2 hours", "30 min", "2 hours"]),
        ("7/10|5.5/10|10/10|?", [0.7, 0.55, 1, None]),
        ("120/80|130/85|120/80", ["120/80", "130/85", "120/80"]),
        ("7½|9 1/4|8", [7.5, 9.25, 8]),
        ("5'6\"|6 ft 0 in|5′3″", [5.5, 6, 5.25]),
        ("40|abs|Absent|33*|???", [40, None, None, 33, None]),
        ("2024-01-15|45307|45308.5", [19737, 19738, 19739.5]),
        ("2024-01-15|2024-01-16|12345", [19737, 19738, None]),
    ],
)
def test_marks_measures_and_dates_are_read_as_meant(cells, expected):
    assert content(column(cells.split("|")))["v"] == expected


@pytest.mark.parametrize("name", ["Date", "Salary"])
def test_plain_numbers_never_become_dates(name):
    source = column(["45306", "45325"], name)
    assert (content(source)[name], source.table.features[0].dates) == ([45306, 45325], False)


@pytest.mark.parametrize(
    "below",
    [
        "Mean,2,44.1 / Median,1.5,43 / Std dev,2.16,22.9",
        "Class average,2,44.08",
        " / ,8,176.3",
        " / Hours,Low,High / 1,2,0 / 2,0,2",
        " / a) Find the entropy, the gain, and the root. / b) Draw the tree.",
    ],
)
def test_working_and_questions_below_a_table_are_no_rows(below):
    source = read(f"Name,Hours,Score / {MARKS} / {below}")
    assert content(source) == content(read(f"Name,Hours,Score / {MARKS}"))
    assert noted(source, "no part of the table")


@pytest.mark.parametrize(
    "text",
    [
        f"Name,Hours,Score / {MARKS} / Max,3,61",
        "a,b,y / 0,0,0 / 0,1,1 / 1,0,1 / 1,1,2",
        "a,y / Sun,No / Sun,No / Sun,No /  / Rain,Yes / Rain,Yes / Rain,Yes",
        "Name,Q1,Q2,Q3,Q4 / Al,y,n,y,y / Bo,n,n,y,n",
    ],
)
def test_rows_that_only_look_like_working_are_kept(text):
    assert len(read(text).table) == text.replace(" /  / ", " / ").count(" / ")


def test_the_note_on_a_code_page_shows_a_word_as_it_was_read():
    assert noted(read("Edad;Año;Compra\n1;2;si\n3;4;no\n".encode("cp1252")), "cp1252", "“Año”")
