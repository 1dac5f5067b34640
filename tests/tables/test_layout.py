import pytest
from folders import DATA
from table_text import content, noted, read

from treestep.engine import grow_table
from treestep.engine.errors import InputError, LimitError, SettingError

SMALL = {"size": [1.5, 2.5, 3.5], "kind": ["a", "b", "a"], "y": ["yes", "no", "no"]}
BODY = "1.5,a,yes / 2.5,b,no / 3.5,a,no"


@pytest.mark.parametrize(
    "name", ["clean.csv", "excel_german.csv", "excel_unicode.txt", "title_and_gaps.csv", "typed_by_hand.csv"]
)
def test_one_table_saved_five_ways_grows_one_tree(name):
    source = read((DATA / name).read_bytes())
    assert content(source) == content(read((DATA / "clean.csv").read_bytes()))
    trace = grow_table(source.table, {})
    assert (len(source.table), trace.classes) == (6, ("ja", "nein"))
    assert [(n.split.feature, n.split.threshold) for n in trace.nodes if n.split] == [("Größe", 3.125)]


def test_names_and_labels_stay_as_typed():
    source = read((DATA / "labels_are_text.csv").read_bytes())
    assert source.names == ("<b>年齢</b> $x_1$ 50% \\n", "=1+1", "</script>")
    assert source.table.classes == ("<15.75", ">=15.75")


@pytest.mark.parametrize(
    "text",
    [
        f"sep=, / size,kind,y / {BODY}",
        f"# made in May, by hand, twice / # units: cm / size,kind,y / {BODY}",
        f"Survey, March 2024 / size,kind,y / {BODY}",
        f"Author:,Lab 3, / Date:,2024-01-02, / ,, / size,kind,y / {BODY}",
        f"size,kind,y, / {BODY}",
        f"size,kind,y / {BODY} / Source: the lab",
        f"size,kind,y / {BODY} / Source: the lab,,",
        f"size,kind,y / {BODY} / Total,,3",
        "size,kind,y / 1.5,a,yes, / 2.5,b,no, / 3.5,a,no,",
        ",,, / ,size,,kind,y / ,1.5,,a,yes / ,,,, / ,2.5,,b,no / ,3.5,,a,no",
        "size,kind,y / 1.5,a,yes / size,kind,y / 2.5,b,no / # checked / 3.5,a,no",
        '"size" , "kind","y" / "1.5", "a" ,yes / 2.5,b,"no" / 3.5,a,no',
        "size   kind  y /   1.5   a     yes /   2.5   b     no /   3.5   a     no",
        'size kind y / "1" 1.5 a yes / "2" 2.5 b no / "3" 3.5 a no',
        "   size kind    y / 0   1.5    a  yes / 1   2.5    b   no / 2   3.5    a   no",
        "+---+---+ / | size | kind | y | / +---+---+ / |1.5|a|yes| / |2.5|b|no| / |3.5|a|no| / +---+---+",
        "size，kind，y / 1.5，a，yes / 2.5，b，no / 3.5，a，no",
        "size;kind;y / 1,5;a;yes / 2,5;b;no / 3,5;a;no",
        "size\tkind\ty\r1,5\ta\tyes\r2,5\tb\tno\r3,5\ta\tno",
        "Results / | size | kind | **y** | / |---:|:-:|---| / |1.5|a|yes| / |2.5|b|no| / | 3.5 | a | no |",
        "size | kind | y / --- | --- | --- / 1.5 | a | yes / 2.5 | b | no / 3.5 | a | no",
    ],
)
def test_what_surrounds_the_table_does_not_change_it(text):
    assert content(read(text)) == SMALL


def test_cells_in_aligned_columns_may_hold_spaces():
    source = read("Home town   Result / New York    Pass / Ohio        Fail / Ohio        Pass")
    assert content(source)["Home town"] == ["New York", "Ohio", "Ohio"]


def test_a_first_line_that_could_be_either_is_said():
    assert noted(read("Sunny,Hot,No / Rain,Mild,Yes"), "header=none")


def test_skipped_lines_are_named():
    assert noted(read(f"My title /  / size,kind,y / {BODY} / Total,,3"), "line 1", "My title")
    assert noted(read(f"size,kind,y / {BODY} / Total,,3"), "line 5", "Total")


@pytest.mark.parametrize(
    "text",
    [
        "42.3,A / 42.4,B",
        "5,A / 6,B / 7,B / 8,B",
        "1,5;a / 2,5;b",
        "sunny,hot,no / sunny,mild,no / rain,hot,yes / rain,mild,yes",
        "1.5,,a / 2.5,3,b / 3.5,4,a",
        "?,p,a / 2.5,p,b / 3.5,q,a",
        "0,1,0 / 1,1,1 / 0,0,1",
        "0,1,A / 1,0,A / 0,0,B / 1,1,B",
        "0,1 / 1,0 / 2,1",
    ],
)
def test_a_first_line_that_is_a_row_is_kept(text):
    source = read(text)
    assert len(source.table) == text.count(" / ") + 1
    assert noted(source, "header=1")


@pytest.mark.parametrize(
    "text",
    [
        "a,y / p,A / q,B",
        "x,y / a,y / b,n / a,y / b,n",
        "A,B,Class / A,B,+ / B,A,- / A,A,+",
        "0,1,2 / 0.5,1.5,a / 2.5,3.5,b",
        "0,1,target / 5,7,1 / 6,8,0",
        "2019,2020,y / 5,7,a / 6,8,b",
        "#,Wind,Play / 1,Weak,no / 2,Strong,yes",
        "% fat,y / 1.5,a / 2.5,b",
        ",a,y / r1,p,A / r2,q,B",
    ],
)
def test_a_first_line_of_names_is_no_row(text):
    assert len(read(text).table) == text.count(" / ")


def test_the_layout_can_be_corrected():
    assert len(read("a,y / p,A / q,B", header="none").table) == 3
    assert read("1,2 / 3,4 / 5,6", header="1").names == ("1", "2")
    assert read("a,b / c,d / 1,x / 2,y", header="2").names == ("c", "d")
    assert content(read("x:y / 1:a / 2:b", separator=":")) == {"x": [1, 2], "y": ["a", "b"]}
    assert (
        read("x,é / 1,a / 2,b".replace(" / ", "\n").encode("mac-roman"), encoding="mac-roman").names[1] == "é"
    )


def test_duplicate_and_empty_names_become_distinct():
    source = read("a,a,,a (2),y / 1,2,3,4,p / 5,6,3,8,q")
    assert source.names == ("a", "a (3)", "Column 3", "a (2)", "y")
    assert noted(source, "a (3)")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (",, / ,,", "empty"),
        ("a,b,y", "no rows"),
        ("a,b,y / 1,2,p / 3,4,5,q / 6,7,p", "Line 3 has 4 cells"),
        ("a,b,y / 1,2,p / 3,q / 6,7,p", "Line 3 has 2 cells"),
        ("a,b,y / 1,2 / 3,4,q / 6,7,p", "Line 2 has 2 cells"),
        ("a,b,y / 1,2,p / 3,4,q / 6", "Line 4 has 1 cell"),
        ("a,y / 1,5,p / 2,5,q / 4,5,p", "Line 1 has 2 names .* 3 cells"),
        ('a,y / 1,p / 2,"q / 3,p', "Line 3 opens a quote"),
        ("y / a / b", "Only one column"),
        ('[{"a": 1}]', "JSON"),
        ("<!DOCTYPE html><p>", "web page"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), "not a table"),
        (b"PK\x03\x04 broken", "not a workbook"),
        ("Dear class, here is the homework. / It is due on Monday. / Good luck to you all!", "Line"),
    ],
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "settings",
    [{"separator": "ab"}, {"encoding": "rot13"}, {"header": "99"}, {"decimal": "x"}, {"sheet": "1"}],
)
def test_a_bad_correction_is_refused_by_name(settings):
    with pytest.raises(SettingError, match=next(iter(settings))):
        read(f"size,kind,y / {BODY}", **settings)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: bytes(50 * 2**20 + 1), "50 MB"),
        (lambda: b"x,y\n" + b"1,a\n" * 500_001, "500,000 rows"),
        (lambda: (b",".join([b"1"] * 501) + b"\n") * 3, "500 columns"),
        (lambda: b"a,y\n1,p\n" + b"," * 20_000 + b"q", "500 columns"),
        (lambda: b"x,class\n" + b"".join(b"1,c%d\n" % n for n in range(101)), "100 classes"),
    ],
)
def test_input_past_a_limit_is_refused_by_its_name(make, limit):
    with pytest.raises(LimitError, match=limit):
        read(make())


def test_names_repeated_inside_a_table_of_words_are_no_row():
    part = "Sky,Wind,Play\nSun,Weak,Yes\nRain,Strong,No\nSun,Strong,Yes\n"
    table = read(part * 2).table
    assert (len(table), table.target.name, table.classes) == (6, "Play", ("No", "Yes"))


@pytest.mark.parametrize("gap", ["", "---,---"])
@pytest.mark.parametrize(
    ("names", "rows"),
    [
        ("rooms,kind", "3+,C / 1,B / 1,B / 3+,B / 2,A"),
        ("rooms,kind", "3+,C / 3+,B / 1,B / 1,B / 1,B / 1,A"),
        ("dose,kind", "<5,bird / 6.2,cat / 7.6,dog / 5.8,cat"),
        ("income,kind", "---,A / 4.3,C / 4.7,B / 2.7,B"),
        ("Age,Play", "tbd,yes / 1,no / 2,no"),
    ],
)
def test_a_gap_under_the_names_does_not_make_an_odd_first_row_the_names(names, rows, gap):
    assert content(read(f"{names}\n{gap}\n{rows}")) == content(read(f"{names}\n{rows}"))
    assert list(content(read(f"{names}\n{gap}\n{rows}"))) == names.split(",")


@pytest.mark.parametrize("title", ["Survey, March 2024", "Table 1, class", "Results, 2024"])
@pytest.mark.parametrize("rows", ["Al,red / Bo,blue / Cy,red", "Al,3 / Bo,5 / Cy,4"])
def test_a_title_as_wide_as_two_columns_is_skipped_or_pointed_at(title, rows):
    source = read(f"{title} / Who,What / {rows}")
    assert source.names == ("Who", "What") or noted(source, "header=2")


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_line_ends_do_not_decide_the_encoding(encoding):
    data = "Größe;Farbe;Käufer\r1;grün;ja\r2;weiß;nein\r".encode(encoding)
    assert read(data).names == ("Größe", "Farbe", "Käufer")
