import pytest
from editing import edited
from table_text import content, read

from treestep.app.store import Edit, list_tables, open_table, store_table
from treestep.app.tables import table_csv
from treestep.engine.errors import InputError

SMALL = b"x,y\n1,a\n2,b\n"


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESTEP_HOME", str(tmp_path / "home"))


def test_an_edit_makes_a_new_table_and_leaves_the_old():
    first = store_table(SMALL, "a.csv")
    second = edited(first, Edit("add", cells={"x": 3.5, "y": "c"}), Edit("set", 0, cells={"x": None}))
    third = edited(second, Edit("delete", 1))
    assert content(open_table(first)) == {"x": [1, 2], "y": ["a", "b"]}
    assert content(open_table(third)) == {"x": [None, 3.5], "y": ["a", "c"]}
    assert open_table(third).name == "a.csv (edited)"


def test_an_edit_writes_numbers_and_dates_in_the_files_own_form():
    first = store_table(b"x;d;y\n1,5;13.01.1970;\n2,5;14.01.1970;b", "a.csv")
    second = edited(first, Edit("set", 0, cells={"x": 1.125, "d": 31}))
    assert content(open_table(second)) == {"x": [1.125], "d": [31], "y": ["b"]}


def test_an_edit_keeps_the_layout_and_the_roles_that_it_was_made_under():
    first = store_table(b"a,y\np,A\nq,B", "a.csv")
    assert len(open_table(edited(first, Edit("delete", 2), header="none")).table) == 2
    students = edited("ten_students", *(Edit("delete", row) for row in (2, 4, 6)))
    assert "Student" not in content(open_table(students))


def test_an_edit_keeps_the_target_and_the_task():
    rows = b"".join(b"%d,%d\n" % (n % 3, n) for n in range(11))
    assert (
        open_table(edited(store_table(b"x,y\n" + rows, "a.csv"), Edit("delete", 0))).table.task
        == "regression"
    )
    names = store_table(b"x,z,y\n" + b"".join(b"1,2,%c\n" % letter for letter in b"aabcdefgh"), "b.csv")
    assert open_table(edited(names, Edit("delete", 0))).table.target.name == "y"


@pytest.mark.parametrize(
    "edits",
    [[Edit("delete", 0), Edit("delete", 1)], [Edit("delete", 2)], [Edit("set", 0, cells={"z": 1})], []],
)
def test_an_edit_that_cannot_be_read_is_not_stored(edits):
    first = store_table(SMALL, "a.csv")
    with pytest.raises(InputError):
        edited(first, *edits)
    assert len(list_tables()) == 1


def test_a_download_keeps_formulas_as_text_and_numbers_as_numbers():
    source = read("=A1,x,y / =1+1,-2.5,+ / @SUM(A1),+3,- / -1+cmd|x,1e-3,+ / ''=2,4,-")
    assert table_csv(source).decode("utf-8-sig").splitlines() == [
        "'=A1,x,y",
        "'=1+1,-2.5,+",
        "'@SUM(A1),+3,-",
        "'-1+cmd|x,1e-3,+",
        "''=2,4,-",
    ]
    assert content(read(table_csv(source))) == content(source)


def test_a_new_column_stands_before_the_target_and_a_renamed_one_keeps_its_role():
    table = store_table(b"ID,x,y\n1,5,a\n2,7,b\n", "a.csv")
    table = edited(table, Edit("add_column", name="z"), Edit("rename", column="ID", name="Who"))
    table = edited(table, Edit("set", 0, cells={"z": "3"}), Edit("rename", column="y", name="Buys"))
    assert open_table(table).names == ("Who", "x", "z", "Buys")
    assert content(open_table(table)) == {"x": [5, 7], "z": [3, None], "Buys": ["a", "b"]}


@pytest.mark.parametrize(
    ("edit", "settings", "cause"),
    [
        (Edit("rename", column="x", name="y"), {}, "already a column"),
        (Edit("add_column", name=" "), {}, "needs a name"),
    ],
)
def test_a_name_that_would_change_the_reading_is_refused(edit, settings, cause):
    with pytest.raises(InputError, match=cause):
        edited(store_table(SMALL, "a.csv"), edit, **settings)


@pytest.mark.parametrize(
    "text", [",a,y / 17,1,p / 3,2,q / 42,3,q", "a,y,,Gain,0.9 / 1,p,,, / 2,q,,Gini,0.4 / 3,q,,,"]
)
def test_a_column_that_was_set_aside_for_its_place_is_so_in_the_download(text):
    assert content(read(table_csv(read(text)))) == {"a": [1, 2, 3], "y": ["p", "q", "q"]}
