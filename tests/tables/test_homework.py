"""Tables as books print them, as forms export them and as students leave them in a sheet."""

import io
from datetime import time, timedelta

import openpyxl
import pytest
from table_text import content, noted, read, values

from treestep.app.tables import read_like
from treestep.engine.errors import InputError, SettingError

PLAIN = {"a": [1, 2, 3], "b": [5, 4, 4], "y": ["p", "q", "q"]}
ROWS = "1,5,p / 2,4,q / 3,4,q"
TENNIS = "Sky,Wind speed,Play / sunny,weak,yes / rain,weak,no / sunny,strong,yes / rain,strong,no"


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (f"a,b,y / cm,kg, / {ROWS}", "line 2 as more headings"),
        (f"a,b,y / Your age?,Hours?,Coffee? / QID1,QID2,QID3 / {ROWS}", "lines 2 and 3 as more headings"),
        (f"a,b,y / {ROWS} /  / Source: Smith, 2020 / * estimated", "lines 6 and 7"),
        (f"a,b,y / {ROWS} / ,, / Entropy,0.92, / Gain,0.25,", "lines 6 and 7"),
        ("a,b,y,,Entropy,0.92 / 1,5,p,,Gain,0.25 / 2,4,q,,, / 3,4,q,,,", "beside the table"),
        ("a,b,y, / 1,5,p,check / 2,4,q, / 3,4,q,", "beside the table"),
    ],
    ids=lambda value: "workbook" if isinstance(value, bytes) else None,
)
def test_what_surrounds_a_table_is_left_out_with_a_note(text, note):
    source = read(text)
    assert content(source) == PLAIN
    assert noted(source, note)


def test_ruled_lines_and_dots_are_no_rows_but_minus_signs_are():
    assert content(read("a b y / --- --- --- / 1 5 p / ... ... ... / 2 4 q / 3 4 q / ==========")) == PLAIN
    assert content(read("a,y / +,+ / -,- / +,-")) == {"a": ["+", "-", "+"], "y": ["+", "-", "-"]}


def test_a_first_row_of_rough_numbers_is_no_heading():
    assert read(f"a,b,y / <1,>5,rare / {ROWS}").table.classes == ("p", "q", "rare")


def test_a_last_line_called_average_is_a_row_unless_it_holds_the_averages():
    rows = "Quality,x,y / Good,10,1 / Poor,30,0 / Good,20,1"
    assert content(read(f"{rows} / Average,35,0"))["x"] == [10, 30, 20, 35]
    assert content(read(f"{rows} / Average,20,0.67"))["x"] == [10, 30, 20]


def test_years_may_name_columns():
    assert read("Land,2019,2020,Rich / a,1.5,2,yes / b,2,3.5,no").names == ("Land", "2019", "2020", "Rich")


def test_an_unknown_column_that_stands_in_the_first_row_points_at_the_header():
    with pytest.raises(SettingError, match="set header=1"):
        read("x,0,1 / a,35,5 / b,15,25", class_counts=["0", "1"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["07:30", "8:15:00", "12:30 AM", "1:45 p.m."], [7.5, 8.25, 0.5, 13.75]),
        (["1:1", "16:9", "1:1"], ["1:1", "16:9", "1:1"]),
        (["'dark, blue'", "red", "'red'"], ["dark, blue", "red", "red"]),
        (["'90s", "'80s", "'90s"], ["'90s", "'80s", "'90s"]),
        (["٢٥", "۳٫۵", "४"], [25, 3.5, 4]),
        (["0", "1", "3+", "2"], ["0", "1", "3+", "2"]),
        (["2", "4", "more", "2"], ["2", "4", "more", "2"]),
        (["23", "35", "41", "60+"], [23, 35, 41, None]),
        (["1970/01/02 1:00:00 AM GMT+1", "1970/01/02 6:00:00 PM EST"], [1, 1.75]),
    ],
)
def test_cells_are_read_as_their_author_meant(cells, expected):
    rows = " / ".join(f"{cell},{'AB'[n % 2]}" for n, cell in enumerate(cells))
    assert content(read(f"v,class / {rows}"))["v"] == expected


def test_a_workbooks_times_and_durations_are_hours():
    source = read(
        workbook(
            ["a", "b", "y"], [time(7, 30), timedelta(hours=30), "p"], [time(8), timedelta(minutes=15), "q"]
        )
    )
    assert content(source) == {"a": [7.5, 8], "b": [30, 0.25], "y": ["p", "q"]}
    assert noted(source, "“07:30:00” was read as 7.5")


def test_none_among_numbers_is_not_missing_in_silence():
    assert noted(read("Kids,y / none,a / 1,b / 2,a"), "“none” counts as missing")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Ticket", [f"PC {n}" if n % 4 == 0 else str(17000 + 7 * n) for n in range(120)]),
        ("Weekend", ["W1", "W2", "W3", "W4"]),
        ("Email Address", ["a@example.org", "b@example.org", "c@example.org"]),
        ("编号", ["1", "2", "3"]),
    ],
)
def test_a_column_that_names_rows_is_set_aside(name, cells):
    rows = " / ".join(f"{cell},{'pq'[n % 2]},{'AB'[n % 2]}" for n, cell in enumerate(cells))
    assert list(content(read(f"{name},a,class / {rows}"))) == ["a", "class"]


def test_a_table_of_counts_is_offered_as_one_and_its_totals_are_no_feature():
    text = "Outlook,Yes,No,Total / Sunny,2,3,5 / Overcast,4,0,4 / Rain,3,2,5 / Total,9,5,14"
    assert noted(read(text), "“Yes” and “No”", "class_counts")
    table = read(text, class_counts=["Yes", "No"]).table
    assert ([column.name for column in table.features], table.weights.sum()) == (["Outlook"], 14)


@pytest.mark.parametrize(
    ("first", "text", "expected"),
    [
        (TENNIS, "Sky,Wind speed / sunny,weak / sunny,weak / sunny, / rain,", ["sunny"] * 3 + ["rain"]),
        ("a,b,c,y / p,1,1,A / q,2,2,B", "a,b,c / p,1,1 / p,1,1 / p,2,2 / q,,", ["p", "p", "p", "q"]),
        (TENNIS, "wind_speed,SKY / weak,rain", ["rain"]),
        (TENNIS, "Sky,Wind.Speed / rain,weak", ["rain"]),
        (TENNIS, "rain,weak", ["rain"]),
        (TENNIS, "rain,weak / sunny,strong", ["rain", "sunny"]),
        ("x;y / 1,5;A / 2,5;B", "x / 1,7 / 2,2", [1.7, 2.2]),
        ("a,y / p,A / q,B", "a / p / a", ["p", "a"]),
        ("x,y / 1,A / 2,B", workbook(["x"], [4.5]), [4.5]),
    ],
    ids=lambda value: "workbook" if isinstance(value, bytes) else None,
)
def test_every_row_to_predict_is_read_and_nothing_else(first, text, expected):
    data = text if isinstance(text, bytes) else text.replace(" / ", "\n").encode()
    assert values(read_like(read(first), data, "more.csv").features[0]) == expected


def test_misspelt_names_are_not_predicted_as_a_row():
    with pytest.raises(InputError, match="no column “Sky” and “Wind speed”"):
        read_like(read(TENNIS), b"Skies,Wind\nrain,weak\n", "more.csv")


def test_an_earlier_prediction_gives_up_its_name(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("Study hours,Tutoring,prediction\nHigh,Yes,old\n")
    lines = cli("predict", "ten_students", tmp_path / "rows.csv").out.splitlines()
    assert lines == ["Study hours,Tutoring,prediction (2),prediction", "High,Yes,old,Pass"]
