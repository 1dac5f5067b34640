import io
import struct
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from folders import DATA
from table_text import content, noted, read

from treestep.app.tables import MOST_BYTES, Reading, read_frame
from treestep.engine.errors import InputError, LimitError, SettingError

ROWS = [
    ["size", "kind", "seen", "ok", "y"],
    [1.5, "007", date(2024, 1, 31), True, 1],
    [0.1 + 0.2, "b", date(2024, 2, 1), False, 2],
]
READ = {
    "size": [1.5, 0.3],
    "kind": ["007", "b"],
    "seen": [19753, 19754],
    "ok": ["TRUE", "FALSE"],
    "y": ["1", "2"],
}
ARFF = """% A comment
@RELATION weather
@attribute outlook{sunny, overcast, 'light rain'}
@attribute\t'air temp'\tINTEGER
@attribute day date "yyyy-MM-dd"
@attribute play {yes, no, NA} % the class
@data
sunny, 1.234, 1970-01-02, no
% Another
'light rain', ?, 1970-01-03, NA
"""


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["small.xlsx", "small.xls", "small.ods"])
def test_a_workbook_is_read_from_its_first_sheet_with_a_table(name):
    made = xlsx(Empty=[], Data=[[], *([None, *row] for row in ROWS)])
    source = read(made if name == "small.xlsx" else (DATA / name).read_bytes())
    assert content(source) == READ
    assert (source.grid.form.sheet, source.grid.form.header) == ("Data", 2)
    assert noted(source, "Data", "Empty")


def test_a_sheet_is_chosen_by_name_or_number():
    data = xlsx(First=ROWS, Second=[["x", "y"], [1.234, "a"], ["#N/A", "b"]])
    assert content(read(data, sheet="second")) == content(read(data, sheet="2"))
    assert content(read(data, sheet="2")) == {"x": [1.234, None], "y": ["a", "b"]}
    with pytest.raises(SettingError, match="“First” and “Second”"):
        read(data, sheet="Third")


def test_a_cell_merged_over_rows_belongs_to_each():
    book, file = (
        openpyxl.load_workbook(
            io.BytesIO(
                xlsx(Data=[[], [None, "a", "y"], [None, "p", "A"], [None, None, "B"], [None, None, "A"]])
            )
        ),
        io.BytesIO(),
    )
    book.active.merge_cells("B3:B4")
    book.save(file)
    assert content(read(file.getvalue()))["a"] == ["p", "p", None]


def test_one_far_cell_is_refused_before_the_sheet_is_filled_in():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    with pytest.raises(LimitError, match="25,000,000 cells"):
        read(file.getvalue())


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("treestep.app.tables.limits.MOST_BYTES", 2**17)
    file = io.BytesIO(xlsx(Data=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2**20))
    with pytest.raises(LimitError, match="unpacks past the limit of 1 MB"):
        read(file.getvalue())


def repacked(data, part, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w") as archive:
        assert old in source.read(part)
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(old, new) if name == part else source.read(name))
    return file.getvalue()


def test_a_long_text_shared_by_many_cells_counts_for_each(monkeypatch):
    monkeypatch.setattr("treestep.app.tables.limits.MOST_BYTES", 2**17)
    with pytest.raises(LimitError, match="unpacks past"):
        read(xlsx(Data=[["x" * 30_000, 1]] * 40))


def test_an_ods_run_counts_in_full_unless_it_is_empty():
    def with_run(cell):
        end = b"</table:table></office:spreadsheet>"
        row = b'<table:table-row table:number-rows-repeated="1000000">%s</table:table-row>' % cell
        return repacked((DATA / "small.ods").read_bytes(), "content.xml", end, row + end)

    run = b'<table:table-cell table:number-columns-repeated="90" %s/>'
    assert content(read(with_run(run % b""))) == READ
    with pytest.raises(LimitError, match="25,000,000 cells"):
        read(with_run(run % b'office:value-type="float" office:value="1"'))


def test_an_xls_sheet_that_declares_too_many_cells_is_refused():
    data = (DATA / "small.xls").read_bytes()
    at = data.rindex(struct.pack("<HH", 0x200, 14)) + 4
    with pytest.raises(LimitError, match="25,000,000 cells"):
        read(data[:at] + struct.pack("<IIHH", 0, 1_000_000, 0, 200) + data[at + 12 :])


def test_one_far_xls_cell_is_refused_whatever_the_sheet_declares():
    data = (DATA / "small.xls").read_bytes()
    at = data.rindex(struct.pack("<HH", 0xFD, 10)) + 4
    with pytest.raises(LimitError, match="25,000,000 cells"):
        read(data[:at] + struct.pack("<HH", 65_000, 1_000) + data[at + 4 :])


def test_an_xls_file_counts_its_shared_texts(monkeypatch):
    data = (DATA / "small.xls").read_bytes()
    characters = sum(len(cell) for row in ROWS for cell in row if isinstance(cell, str))
    monkeypatch.setattr("treestep.app.tables.limits.UNPACK_FACTOR", characters / MOST_BYTES)
    assert content(read(data)) == READ
    monkeypatch.setattr("treestep.app.tables.limits.UNPACK_FACTOR", (characters - 1) / MOST_BYTES)
    with pytest.raises(LimitError, match="unpacks past"):
        read(data)


def test_arff_keeps_its_declared_categories_in_order():
    source = read(ARFF)
    outlook = source.table.features[0]
    assert (outlook.categories, outlook.declared) == (("sunny", "overcast", "light rain"), True)
    assert source.table.classes == ("yes", "no", "NA")
    assert content(source) == {
        "outlook": ["sunny", "light rain"],
        "air temp": [1.234, None],
        "day": [1, 2],
        "play": ["no", "NA"],
    }


@pytest.mark.parametrize("row", ["foggy, 1, 1970-01-02, no", "sunny, 1", "sunny, 5%, 1970-01-02, no"])
def test_a_bad_arff_row_is_refused(row):
    with pytest.raises(InputError, match="ARFF file cannot be read"):
        read(ARFF + row)


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_follows_the_rules_of_a_file(library):
    days = [date(1970, 1, 2), None, date(1970, 1, 4)]
    columns = {
        "id": [1, 2, 3],
        "x": [1.234, None, 3.0],
        "day": days,
        "ok": [True, False, None],
        "y": [1, 0, 1],
    }
    source = read_frame(library.DataFrame(columns))
    assert content(source) == {
        "x": [1.234, None, 3],
        "day": [1, None, 3],
        "ok": ["True", "False", None],
        "y": ["1", "0", "1"],
    }


def test_a_frame_is_believed_about_its_categories():
    frame = pd.DataFrame({"grade": pd.Categorical([1, 2, None]), 7: [0.5, 1.5, 2.5], "y": list("aba")})
    assert content(read_frame(frame, Reading(target="7")))["grade"] == ["1", "2", None]


def test_arrays_take_their_target_apart():
    source = read_frame(np.array([[1.5, 2], [2.5, np.nan]]), y=["a", "b"])
    assert content(source) == {"x0": [1.5, 2.5], "x1": [2, None], "target": ["a", "b"]}
    with pytest.raises(InputError, match="same number"):
        read_frame([[1, 2]], y=["a", "b"])
