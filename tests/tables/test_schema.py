"""A guess is made once: edits, links and downloads keep it."""

import csv
import io
import random
from dataclasses import replace
from datetime import date, timedelta

import pytest
from table_text import content, noted, read, values

from treestep.app.store import (
    Edit,
    id_with_schema,
    open_table,
    opening,
    reading_before,
    store_edit,
    store_table,
    store_upload,
)
from treestep.app.store.format1.schema import schema_of
from treestep.app.tables import Reading, read_like, read_row, table_csv, with_test_rows
from treestep.app.tables.reader import build_table
from treestep.app.tables.schema import guess as guessing
from treestep.engine.errors import InputError


def kept(text, **settings):
    data = text.replace(" / ", "\n").encode()
    return store_upload(data, read(data, **settings))


def edited(table, *edits, **settings):
    """The new id, once it is seen to open as the edit's reply said."""
    reading = Reading.parse(settings)
    table, source = store_edit(table, open_table(table, reading), edits)
    assert content(open_table(table, reading)) == content(source)
    return table


def with_column(cells, name="v"):
    return f"{name}\tother\tclass / " + " / ".join(
        f"{c}\t{n // 2}.5\t{'AB'[n % 2]}" for n, c in enumerate(cells)
    )


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Region", "NA|EU|APAC|NA", ["NA", "EU", "APAC", "NA"]),
        ("Sex", "MALE|NA|FEMALE|MALE", ["MALE", None, "FEMALE", "MALE"]),
        ("v", "02|11|0|06|02", [2, 11, 0, 6, 2]),
        ("v", "|".join(f"{n * 37:05}" for n in range(1, 13)), [n * 37 for n in range(1, 13)]),
        ("Zip", "|".join(f"{n % 12 * 37:05}" for n in range(24)), [f"{n % 12 * 37:05}" for n in range(24)]),
        ("v", "007|042|007|113", ["007", "042", "007", "113"]),
        ("v", "1.03|inf|inf|-inf|0.5", [1.03, None, None, None, 0.5]),
        ("Month", "1749-01|1749-02", [-80718, -80687]),
        ("v", "about 6|6.5|7 hours|about 6|8h", [6, 6.5, 7, 6, 8]),
    ],
)
def test_types_that_need_the_whole_column(name, cells, expected):
    assert content(read(with_column(cells.split("|"), name)))[name] == expected


@pytest.mark.parametrize(
    ("cells", "edit", "expected"),
    [
        ("7/10|4/10|9/10", Edit("set", 0, cells={"v": 0.65}), [0.65, 0.4, 0.9]),
        ("13/01/1970|02/01/1970|03/01/1970", Edit("delete", 0), [1, 2]),
        ("01/02/1970|01/03/1970", Edit("set", 0, cells={"v": "13/01/1970"}), [None, 2]),
        ("1.2K|800|1.5K", Edit("set", 2, cells={"v": 0.95}), [1.2, 0.8, 0.95]),
        ("1.2K|800|1.5K", Edit("set", 2, cells={"v": "0.95"}), [1.2, 0.8, 0.00095]),
        ("1.2K|800|900", Edit("delete", 0), [0.8, 0.9]),
        ("700|800|900", Edit("set", 0, cells={"v": "1.2K"}), [1200, 800, 900]),
        ("$7|$8|$9", Edit("set", 0, cells={"v": -2.5}), [-2.5, 8, 9]),
        ("0,5|1,250|2,500", Edit("delete", 0), [1.25, 2.5]),
        ("1|2|2", Edit("set", 0, cells={"v": "007"}), [7, 2, 2]),
        ("1|2|3", Edit("set", 0, cells={"v": "more"}), [None, 2, 3]),
        ("1|2|few|few|many", Edit("set", 2, cells={"v": "3"}), ["1", "2", "3", "few", "many"]),
        ("Yes|Y|No", Edit("set", 2, cells={"v": "Later"}), ["Yes", "Yes", "Later"]),
        ("Yes|No|No", Edit("set", 2, cells={"v": "yes"}), ["Yes", "No", "Yes"]),
        ("x|||x", Edit("set", 0, cells={"v": "late"}), ["late", "(blank)", "(blank)", "x"]),
        ("NA|EU|SA", Edit("delete", 1), ["NA", "SA"]),
    ],
)
def test_an_edit_changes_only_the_cells_that_it_names(cells, edit, expected):
    source = open_table(edited(kept(with_column(cells.split("|"))), edit))
    assert content(source)["v"] == expected
    assert content(read(table_csv(source))) == content(source)


def test_numbers_that_are_classes_keep_their_labels_through_edits():
    table = edited(kept("x,y / 1,1 / 2,1.0 / 4,2 / 7,2"), Edit("delete", 0))
    assert content(open_table(table))["y"] == ["1", "2", "2"]


def test_a_corrected_date_order_or_mark_holds_through_edits():
    table = kept("d;x;y / 01/02/1970;1.250;a / 01/03/1970;2.500;b")
    settings = {"date_order": "mdy", "decimal": "comma"}
    table = edited(table, Edit("add", cells={"d": 9, "x": 0.125, "y": "a"}), **settings)
    source = open_table(table, Reading.parse(settings))
    assert content(source) == {"d": [1, 2, 9], "x": [1250, 2500, 0.125], "y": ["a", "b", "a"]}


def test_a_new_column_keeps_the_type_of_its_first_values():
    table = edited(kept("x,y / 1,a / 2,b / 4,a"), Edit("add_column", name="class"))
    table = edited(table, Edit("set", 0, cells={"class": "5"}))
    source = open_table(edited(table, *(Edit("set", row, cells={"class": "low"}) for row in (1, 2))))
    assert content(source) == {"x": [1, 2, 4], "class": [5, None, None], "y": ["a", "b", "a"]}
    assert noted(source, "“low” on line 2")


def test_a_stored_table_is_not_guessed_again(monkeypatch):
    text = "Title / Survived;Age;Port / 0;22,5;S / 1;38;C / 1;26;S"
    table, found = kept(text), read(text).inspect()
    read_grid = opening.read_grid

    def other_guess(data, reading):
        return read_grid(data, replace(reading, header=None if reading.header == "auto" else reading.header))

    monkeypatch.setattr(guessing, "target_scores", None)
    assert open_table(table).inspect() == found
    monkeypatch.setattr(opening, "read_grid", other_guess)
    assert content(open_table(table)) == {"Age": [22.5, 38, 26], "Port": list("SCS"), "Survived": list("011")}


@pytest.mark.parametrize(
    ("text", "target", "task"),
    [
        ("Class,Age,Survived / a,1,Yes / b,4,No", "Class", "classification"),
        ("Age,Height,Weight / 9,130.5,30 / 12,150,41", "Height", "regression"),
        ("Size,Price / 50,150 / 70,210 / 90,260", "Price", "classification"),
    ],
)
def test_a_table_stored_without_a_schema_keeps_its_target_and_task(text, target, task):
    grid = read(text).grid
    table = build_table(grid, "old.csv", Reading(), schema_of(grid, grid)).table
    assert (table.target.name, table.task) == (target, task)


def test_a_corrected_layout_is_pinned_under_a_new_id():
    table, reading = kept("a,b / p,q / r,s / p,s"), Reading(header=None)
    assert id_with_schema(table, open_table(table, Reading(target="a"))) == table
    pinned = id_with_schema(table, open_table(table, reading))
    assert pinned != table
    assert len(open_table(pinned, reading).table) == 4
    assert id_with_schema(pinned, open_table(pinned, reading)) == pinned


@pytest.mark.parametrize("settings", [{}, {"target": "result", "categorical": "Result"}])
def test_the_target_can_be_renamed_and_the_settings_fit_before_and_after(settings):
    first = kept("Result,Class,Age / p,A,1 / q,B,2 / p,B,4")
    table = edited(
        first, Edit("rename", column="Result", name="Grade"), Edit("add_column", name="z"), **settings
    )
    source = open_table(table, Reading.parse(settings))
    assert (source.table.target.name, source.history.former_names) == (
        "Grade",
        {"Grade": "Result", "z": None},
    )
    before = reading_before(table, replace(source.reading, ignore=("z",)))
    assert open_table(first, before).table.target.name == "Result"


def test_an_edited_table_names_its_original_rows():
    table = kept("x,y / 1,a / 2, / 3,b / 4,a")
    source = open_table(
        edited(table, Edit("delete", 0), Edit("add", cells={"y": "b"}), Edit("add", cells={"y": "a"}))
    )
    assert (open_table(table).original, content(source.original)) == (None, content(open_table(table)))
    assert source.original_rows.tolist() == [1, 2, -1, -2]
    assert with_test_rows(source, b"x,y\n1,a", "test.csv").original_rows.tolist() == [1, 2, -1, -2, -1]


@pytest.mark.parametrize(
    "rest",
    [
        b"",
        b',"set":[[9,0,"x"]],"add":[],"delete":[]}',
        b',"set":[[0,0,1]],"add":[],"delete":[]}',
        b',"set":[],"add":[["1"]],"delete":[]}',
        b',"set":[],"add":[],"delete":[7]}',
        b',"set":[],"add":[],"delete":[],"columns":{"names":["a"],"at":0,"new_names":[]}}',
        b"}",
    ],
)
def test_a_damaged_patch_is_a_clear_error(rest):
    patch = b'{"layout":{"sheet":null,"header":"auto","separator":null,"encoding":null}' + rest
    with pytest.raises(InputError, match="edit is damaged"):
        open_table(store_table(patch, "a", kept("x,y / 1,a / 2,b")))


def test_ten_students_less_two_rows_downloads_as_a_plain_file():
    source = open_table(edited("ten_students", Edit("delete", 2), Edit("delete", 6)))
    assert table_csv(source).decode("utf-8-sig").startswith("Student,Study hours,Tutoring,Result\n")
    assert content(read(table_csv(source))) == content(source)


def test_a_download_flags_only_what_would_be_guessed_otherwise():
    source = read("a,b,n,c,d / p,1,2,1,x / q,2,1,2,y", target="a", categorical="b", weight="n", ignore="d")
    assert table_csv(source).decode("utf-8-sig").startswith("c#a,D#b,w#n,c,i#d\n")
    again = read(table_csv(source))
    assert (content(again), again.table.weights.tolist()) == (content(source), [2, 1])


def test_names_that_look_like_a_row_are_names_in_the_download_too():
    source = read("1,2,3 / 4,5,6 / 7,8,6 / 5,5,7", header=1)
    assert content(read(table_csv(source))) == content(source)


def test_a_second_file_takes_the_first_files_scale_and_a_typed_row_the_trees():
    first = read("v,y / 1.2K,a / 800,b")
    assert values(read_like(first, b"v,y\n900,a", "more.csv").features[0]) == [0.9]
    assert values(read_row(first, {"v": "0.9"}).features[0]) == [0.9]


def test_a_label_that_only_the_test_file_has_is_marked_so():
    table = with_test_rows(read("x,y / p,no / q,yes"), b"x,y\nr,maybe\np,Yes", "test.csv").table
    assert (table.target.own_categories, table.features[0].own_categories) == (("no", "yes"), ("p", "q"))
    assert values(table.target) == ["no", "yes", "maybe", "yes"]


NAMES = (
    "Age Height Weight Income Colour Size Outlook Wind Hours Sex Smoker Town Price Rooms Grade Score Math "
    "Remarks Count Total Type Month Region Year Mean Max Level Buys Passed Status Number Value Time x1 x2 A B"
)
WORDS = [
    "red green blue",
    "Yes No",
    "High Low Medium",
    "Sunny Rain Overcast",
    "A B C",
    "+ -",
    "None Some Full",
]


def clean_column(chance, rows, target):
    """The cells, and the values that they stand for."""
    kind = chance.choice(["labels", "labels", "decimals", "whole", *["dates"] * (not target)])
    if kind == "labels":
        labels = chance.choice(WORDS).split()[: rows // 2]
        cells = chance.sample(labels * 2 + chance.choices(labels, k=rows - 2 * len(labels)), rows)
        return cells, cells
    if kind == "dates":
        days = chance.sample(range(30_000), rows)
        return [str(date(1970, 1, 1) + timedelta(day)) for day in days], days
    numbers = chance.sample(range(3, 900), rows)
    numbers = [number + 0.25 for number in numbers] if kind == "decimals" else numbers
    return list(map(str, numbers)), numbers


@pytest.mark.parametrize("batch", range(3))
def test_a_clean_table_is_read_as_it_stands_and_survives_edit_download_and_reopening(batch):
    for seed in range(batch * 60, batch * 60 + 60):
        chance = random.Random(seed)
        names, rows = chance.sample(NAMES.split(), chance.randint(2, 6)), chance.randint(5, 30)
        columns = [clean_column(chance, rows, name == names[-1]) for name in names]
        expected = {name: list(column[1]) for name, column in zip(names, columns, strict=True)}
        file = io.StringIO()
        lines = [names, *zip(*(column[0] for column in columns), strict=True)]
        csv.writer(file, delimiter=chance.choice(",;\t")).writerows(lines)
        table = kept(file.getvalue())
        source = open_table(table)
        # Behind a column of classes, Count is offered as the weight.
        if source.roles[-1].offer == "weight" and names[-1] == "Count":
            continue
        assert (content(source), source.table.target.name) == (expected, names[-1]), seed
        for _ in range(3):
            row, other = chance.sample(range(len(expected[names[0]])), 2)
            copy = {name: column[other] for name, column in expected.items()}
            name = chance.choice(names)
            edit = chance.choice(
                [Edit("delete", row), Edit("add", cells=copy), Edit("set", row, cells={name: copy[name]})]
            )
            for own, column in expected.items():
                if edit.op == "delete":
                    del column[row]
                elif edit.op == "add":
                    column.append(copy[own])
                elif own == name:
                    column[row] = copy[own]
            table = edited(table, edit)
        assert content(open_table(table)) == expected, seed
        reopened = read(table_csv(open_table(table)))
        assert (content(reopened), reopened.table.target.name) == (expected, names[-1]), seed
