from datetime import date

import pytest
from table_text import content, noted, read, values

from treestep.engine.errors import InputError, SettingError
from treestep.engine.table import Part


def column_of(cells, separator="\t", name="v", **settings):
    """The cells as a first column, beside another feature and a target."""
    rows = [(name, "other", "class"), *((cell, "pq"[n % 3 % 2], "AB"[n % 2]) for n, cell in enumerate(cells))]
    return read("\n".join(map(separator.join, rows)), **settings)


def day(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "", "?", "NA", "n/a", "#DIV/0!", "-", "None", "2"], [1, *[None] * 7, 2]),
        (["None", "Some", "N/A", "-", "None"], ["None", "Some", None, "-", "None"]),
        (["1,234.5", "12", "1,234"], [1234.5, 12, 1234]),
        (["1.234,5", "12", "1.234"], [1234.5, 12, 1234]),
        (["1 234,5", "1\u00a0000", "0,125"], [1234.5, 1000, 0.125]),
        (["1'234.5", "1,23,456", "−3", "1e-7", "+.5"], [1234.5, 123456, -3, 1e-7, 0.5]),
        (["45%", "7.5 %"], [45, 7.5]),
        (["45%", "0.07", "60%"], [45, 7, 60]),
        (["45%", "3", "60%"], [45, 3, 60]),
        (["85K", "900", "120K"], [85, 0.9, 120]),
        (["85K", "95000", "120K"], [85, 95, 120]),
        (["85K", "90", "120K"], [85, 90, 120]),
        (["$1,200.50", "-$3", "($4.25)"], [1200.5, -3, -4.25]),
        (["12,50 €", "3 €"], [12.5, 3]),
        (["125K", "70K"], [125, 70]),
        (["$", "$$", "$$$", "$"], ["$", "$$", "$$$", "$"]),
        (["0-10", "10-30", ">60", "0-10"], ["0-10", "10-30", ">60", "0-10"]),
        (["007", "7", "007", "12"], ["007", "7", "007", "12"]),
        (["TRUE", "FALSE", "TRUE"], ["TRUE", "FALSE", "TRUE"]),
        (["2", "4", "more"] * 3, ["2", "4", "more"] * 3),
        (["0", "1", "2", "0", "1", "2", "3+"], ["0", "1", "2", "0", "1", "2", "3+"]),
        (["Yes", "yes", "YES ", "Yes", "No", "No.", "Ｎｏ"], ["Yes"] * 4 + ["No"] * 3),
        (["Y", "y", "N", "Y"], ["Y", "Y", "N", "Y"]),
        (["AA", "Aa", "aa", "AA"], ["AA", "Aa", "aa", "AA"]),
        (["AaBb", "AABB", "aabb", "AaBb"], ["AaBb", "AABB", "aabb", "AaBb"]),
        (["A", "a", "B", "A"], ["A", "a", "B", "A"]),
        (["grün", "gru\u0308n", "x  y", "x y"], ["grün", "grün", "x y", "x y"]),
        (["2024-01-31", "1 Feb 2024", "March 2, 2024"], [day(2024, 1, 31), day(2024, 2, 1), day(2024, 3, 2)]),
        (["2024-01", "Feb 2024"], [day(2024, 1, 1), day(2024, 2, 1)]),
        (["3.50-", "2"], [-3.5, 2]),
        (["01/02/2024", "13/02/2024"], [day(2024, 2, 1), day(2024, 2, 13)]),
        (["01/02/2024", "01/13/24"], [day(2024, 1, 2), day(2024, 1, 13)]),
        (["1970-01-01 6:00 PM", "1970-01-02T02:00:00+02:00"], [0.75, 1]),
    ],
)
def test_cells_are_read_as_their_author_meant(cells, expected):
    assert content(column_of(cells))["v"] == expected


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Section", ["1.1", "1.10", "1.2", "1.1"]),
        ("Python version", ["3.9", "3.10", "3.11", "3.9"]),
        ("app_version", ["1.2.10", "1.3.11", "2.1.10", "1.2.10"]),
        ("version", ["3.9", "3.1", "3.1.2", "3.9"]),
    ],
)
def test_versions_and_sections_are_neither_decimals_nor_dates(name, cells):
    source = column_of(cells, name=name)
    assert content(source)[name] == cells
    assert noted(source, name, "read as categories")


@pytest.mark.parametrize(
    ("name", "cells", "settings", "expected"),
    [
        ("cross section", ["1.10", "2.25", "2.50"], {}, [1.1, 2.25, 2.5]),
        ("version", ["1", "2.5", "3.1"], {}, [1, 2.5, 3.1]),
        ("length", ["1.1", "1.10", "1.2"], {}, [1.1, 1.1, 1.2]),
        ("version", ["1.1", "1.10", "1.2"], {"numeric": ["version"]}, [1.1, 1.1, 1.2]),
        ("version", ["13.1.1970", "14.1.1970"], {}, [12, 13]),
        ("version date", ["13.1.70", "14.1.70"], {}, [12, 13]),
    ],
)
def test_numbers_and_dates_stay_so_beside_the_rule_for_versions(name, cells, settings, expected):
    assert content(column_of(cells, name=name, **settings))[name] == expected


def test_a_line_of_dashes_is_a_row_only_where_every_column_has_that_label():
    rows = "+++,---,+++ / ---,---,--- / ---,+++,--- / +++,+++,+++"
    assert content(read(f"a,b,y / {rows}"))["y"] == ["+++", "---", "---", "+++"]
    markdown = f"a,b,y / ---,---,--- / {rows}".replace(",", " | ")
    assert content(read(markdown))["y"] == ["+++", "---", "---", "+++"]
    assert content(read("a,b,y / ---,---,--- / 1,---,p / ---,2,q / 3,1,q"))["y"] == ["p", "q", "q"]


def test_a_stray_word_among_numbers_is_named_and_counts_as_missing():
    source = column_of([f"{n}.5" for n in range(30)] + ["oops"])
    assert content(source)["v"][-2:] == [29.5, None]
    assert noted(source, "“oops” on line 32")


@pytest.mark.parametrize(
    ("cells", "separator", "assumed", "correction", "corrected"),
    [
        (["1,234", "2,500"], "\t", [1234, 2500], {"decimal": ","}, [1.234, 2.5]),
        (["1,234", "2,500"], ";", [1.234, 2.5], {"decimal": "point"}, [1234, 2500]),
        (["1.234", "2.500"], ";", [1.234, 2.5], {"decimal": "comma"}, [1234, 2500]),
        (["01/02/1970", "01/03/1970"], ",", [1, 2], {"date_order": "dmy"}, [31, 59]),
    ],
)
def test_an_ambiguity_is_said_and_can_be_corrected(cells, separator, assumed, correction, corrected):
    source = column_of(cells, separator)
    assert content(source)["v"] == assumed
    assert noted(source, f"set {next(iter(correction))}=")
    source = column_of(cells, separator, **correction)
    assert (content(source)["v"], source.notes) == (corrected, ())


def test_one_column_settles_the_decimal_mark_of_another():
    assert content(read("a;b;y / 1.234;0,5;p / 2.500;1,5;q"))["a"] == [1234, 2500]
    assert noted(read("a;b;y / 1.234;0,5;p / 2.500;1,5;q"), "read as 1234", "other columns")


def test_na_among_codes_is_missing_with_a_note():
    assert noted(column_of(["NA", "AB", "AS", "AB"]), "“NA” counts as missing")


def test_mixed_units_are_not_added_up():
    assert noted(column_of(["$5", "€5", "$6", "$5"]), "mixes the units")


def test_evened_spellings_get_a_note_and_do_not_depend_on_row_order():
    cells = ["Yes", "yes", "No", "No"]
    assert noted(column_of(cells), "“yes” as “Yes”")
    assert content(column_of(cells[::-1]))["v"] == ["No", "No", "Yes", "Yes"]


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("", ["0", "1", "2"], "numbers the rows"),
        ("Student", ["3", "1", "2", "4"], "numbers the rows"),
        ("Schüler", [str(n) for n in range(1, 11)], "numbers the rows"),
        ("PassengerId", ["17", "4", "903"], "identifier"),
        ("Day", ["D1", "D2", "D3"], "identifier"),
        ("Individual ID", [f"N{n // 2}" for n in range(60)], "identifier"),
        ("Who", [f"person {letter}" for letter in "abcdefgh"], "identifier"),
        ("Review", [f"this one was {n} times better" for n in range(8)], "free text"),
        ("Unused", ["", "NA"], "empty"),
    ],
)
def test_a_column_that_names_rows_is_set_aside_with_the_reason(name, cells, reason):
    source = column_of(cells, name=name)
    assert list(content(source)) == ["other", "class"]
    assert noted(source, "set aside", reason)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", range(100)),
        ("Hours studied", range(1, 11)),
        ("Dose", range(1, 7)),
        ("Year", range(1990, 2024)),
        ("Salary", range(1000, 90_000, 700)),
        ("Depth", [n / 2 for n in range(50)]),
        ("Day", [3, 17, 25, 9]),
        ("store_id", [1, 2, 3] * 10),
        ("Number of rooms", [1, 2, 3, 4]),
        ("Month", ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul"]),
        ("Colour", ["red", "green", "blue", "pink"]),
        ("When", [f"2024-01-{n:02}" for n in range(1, 29)]),
    ],
)
def test_measurements_are_not_identifiers(name, cells):
    source = column_of([str(cell) for cell in cells], name=name)
    assert (next(iter(content(source))), source.notes) == (name, ())


def test_naming_a_type_brings_a_column_back_and_the_only_feature_stays():
    assert content(column_of(["1", "2", "3"], name="ID", categorical="ID"))["ID"] == ["1", "2", "3"]
    assert content(column_of(["1", "2", "3"], name="ID", numeric="id"))["ID"] == [1, 2, 3]
    assert content(read("ID,y / 1,a / 2,b / 3,a"))["ID"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("Label,Species,b / p,q,1 / q,p,2", "Species"),
        ("a,b,id / 1,p,1 / 5,q,2 / 2,p,3", "b"),
        ("a,b,Count / 1,p,4 / 5,q,2", "b"),
        ("a,b,Remarks / 1,p,seen / 5,q,seen", "b"),
        ("a,b,when / 1,p,2024-01-01 / 5,q,2024-01-02", "b"),
        ("a,b,split / 1,p,train / 5,q,test", "b"),
        ("a,b / 1,p / 2,p", "b"),
        ("a,b / " + " / ".join(f"{n % 3},{letter}" for n, letter in enumerate("pqrstuvwx")), "b"),
    ],
)
def test_the_default_target(text, target):
    assert read(text).table.target.name == target


def test_a_weight_is_offered_and_never_silently_the_target():
    source = read("x,y,weight / a,yes,0.24 / b,no,0.5")
    assert source.inspect()["columns"][2]["offer"] == "weight"
    assert noted(source, "make it the weight")


def test_the_task_follows_the_target_unless_it_is_set():
    assert read("x,y / 1,1 / 2,2.0 / 3,10 / 4,2").table.classes == ("1", "2", "10")
    assert read("x,y / 1,1.5 / 2,2").table.task == "regression"
    assert read("x,y / " + " / ".join(f"0,{n}" for n in range(11))).table.task == "regression"
    assert read("x,y / 1,1 / 2,2", task="regression").table.task == "regression"
    assert read("x;y / 1;10,5 / 2;2,5", task="classification").table.classes == ("2,5", "10,5")


def test_rows_without_a_target_are_left_out_with_their_categories():
    source = read("a,y / p,A / r,? / q,B")
    assert source.table.features[0].categories == ("p", "q")
    assert noted(source, "1 row", "line 3")
    assert source.cells(1) == ["q", "B"]


def test_class_counts_become_weighted_rows():
    table = read("x,plus,minus / a,35,5 / b,15,", class_counts=["plus", "minus"]).table
    rows = zip(values(table.features[0]), values(table.target), table.weights, strict=True)
    assert list(rows) == [("a", "minus", 5), ("a", "plus", 35), ("b", "plus", 15)]


def test_weights_may_be_written_as_fractions():
    assert read("x,y,w / a,p,1/4 / b,q,0.75", weight="w").table.weights.tolist() == [0.25, 0.75]


def test_a_column_may_mark_the_parts():
    table = read("x,y,use / 1,a,Train / 2,b,val / 3,a,TEST", parts="use").table
    assert table.parts.tolist() == [Part.TRAIN, Part.VALIDATION, Part.TEST]


@pytest.mark.parametrize(
    ("settings", "error", "cause"),
    [
        ({"target": "z"}, SettingError, "no column “z”"),
        ({"target": "y", "ignore": "y"}, SettingError, "both target and ignore"),
        ({"numeric": "x", "categorical": "x"}, SettingError, "both categorical and numeric"),
        ({"numeric": "y"}, SettingError, "holds no numbers"),
        ({"target": "y", "task": "regression"}, InputError, "has no numbers"),
        ({"class_counts": "x"}, SettingError, "two or more"),
        ({"class_counts": ["x", "w"], "target": "y"}, SettingError, "leave out target"),
        ({"weight": "w"}, InputError, "On line 3, “w” is “-1”"),
        ({"parts": "y"}, InputError, "train, validation or test"),
        ({"ignore": ["x", "w"]}, InputError, "No column is left"),
    ],
)
def test_settings_that_cannot_apply_are_refused(settings, error, cause):
    with pytest.raises(error, match=cause):
        read("x,w,y / 1,2,a / 2,-1,b", **settings)
