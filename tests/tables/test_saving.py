"""One table, saved in every usual way, is the same table."""

import csv
import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from folders import DATA
from table_text import content, noted, read

from treestep.app.tables import Reading, preview_file
from treestep.app.tables.formats.detect import read_grid
from treestep.engine import grow_table
from treestep.engine.errors import InputError, LimitError

NAMES = ["Température", "Région", "Âge", "Décision"]
ROWS = [
    [21.5, "Rhône", 31, "oui"],
    [18.25, "Île de France", 45, "non"],
    [30.5, "Rhône", 22, "non"],
    [12.75, "Côte dorée", 31, "oui"],
    [25.5, "Île de France", 58, "oui"],
    [16.5, "Côte dorée", 45, "non"],
    [22.5, "Rhône", 22, "oui"],
]
TABLE = [NAMES, *ROWS]


def text(rows=TABLE, separator=",", decimal=".", end="\n", **options):
    file = io.StringIO()
    cells = [[str(cell).replace(".", decimal) for cell in row] for row in rows]
    csv.writer(file, delimiter=separator, lineterminator=end, **options).writerows(cells)
    return file.getvalue()


def joined(separator, before="", after="", rows=TABLE):
    return "".join(f"{before}{separator.join(map(str, row))}{after}\n" for row in rows)


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def case(name):
    return (DATA / "layouts" / name).read_bytes()


def lines(data, **settings):
    grid = read_grid(
        data if isinstance(data, bytes) else data.replace(" / ", "\n").encode(), Reading(**settings)
    )
    return [list(grid.names), *grid.cells.tolist()]


FRAME = pd.DataFrame(ROWS, columns=NAMES)
WAYS = {
    "Excel, UTF-8": text(end="\r\n").encode("utf-8-sig"),
    "Excel, French": text(separator=";", decimal=",", end="\r\n").encode("cp1252"),
    "Excel, Mac": text(end="\r").encode("mac-roman"),
    "Excel, Unicode text": text(separator="\t", end="\r\n").encode("utf-16"),
    "sep line": "sep=;\n" + text(separator=";"),
    "all in quotes": text(quoting=csv.QUOTE_ALL, decimal=","),
    "typed": joined(", "),
    "spaces": text(separator=" "),
    "aligned": "".join("".join(f"{cell:<16}" for cell in row) + "\n" for row in TABLE),
    "tabs to line up": joined("\t").replace("Rhône", "Rhône\t"),
    "last separator": joined(",", after=","),
    "title": text([["Enquête", "", "", ""], [""] * 4, *TABLE]),
    "title with a comma": "Enquête, mars 2024\n" + text(separator=";", decimal=","),
    "comments": "# Exported: 2024-01-02\n# by the lab, twice\n" + text(),
    "groups": text([["Lieu", "", "Client", ""], *TABLE]),
    "units": text([NAMES, ["°C", "", "years", ""], *ROWS]),
    "empty rows": text([NAMES, *ROWS[:3], [], *ROWS[3:], [""] * 4, [""] * 4]),
    "total and source": text([*TABLE, ["Total", "", 254, ""], [], ["Source: the lab"]]),
    "two files joined": text([NAMES, *ROWS[:4], NAMES, *ROWS[4:]]),
    "code fence": f"```csv\n{text()}```\n",
    "pandas": FRAME.to_csv(),
    "R": joined(" ", rows=[NAMES]) + text([[n, *row] for n, row in enumerate(ROWS, 1)], " "),
    "Markdown": joined(" | ", "| ", " |", [NAMES, ["---"] * 4, *ROWS]),
    "box": "┌───┬───┐\n"
    + joined(" │ ", "│ ", " │", [NAMES])
    + "├───┼───┤\n"
    + joined(" │ ", "│ ", " │", ROWS),
    "LaTeX": "\\begin{tabular}{rlrl}\n\\toprule\n" + joined(" & ", after=r" \\") + "\\end{tabular}",
    "Orange": text([NAMES, ["continuous", "discrete"] * 2, ["", "", "", "class"], *ROWS], "\t"),
    "ARFF": "@relation r\n@attribute Température real\n"
    "@attribute Région {'Côte dorée', Rhône, 'Île de France'}\n"
    "@attribute Âge integer\n@attribute Décision {non, oui}\n@data\n"
    + text(ROWS).replace(",Î", ",'Î").replace("ce,", "ce',").replace("Côte dorée", "'Côte dorée'"),
    "xlsx": workbook([["Enquête"], [], *TABLE]),
    "gzip": gzip.compress(text().encode()),
    "zip": zipped({"data/t.csv": text(), "__MACOSX/data/._t.csv": "x", "README.md": "About, and more"}),
    "zipped xlsx": zipped({"t.xlsx": workbook(TABLE)}),
}


def saved(way):
    return WAYS[way] if isinstance(WAYS[way], bytes) else WAYS[way].encode()


@pytest.mark.parametrize("way", WAYS)
def test_the_usual_ways_of_saving_a_table_give_the_same_tree(way):
    def tree(source):
        nodes = grow_table(source.table, {}).nodes
        return [(list(n.counts), n.split and (n.split.feature, n.split.threshold)) for n in nodes]

    source, plain = read(saved(way)), read(text().encode())
    assert content(source) == dict(zip(NAMES, map(list, zip(*ROWS, strict=True)), strict=True))
    assert tree(source) == tree(plain)
    assert len(tree(plain)) > 3


@pytest.mark.parametrize("way", WAYS)
def test_the_form_that_was_found_gives_the_same_cells_as_settings(way):
    form = read_grid(saved(way), Reading()).form
    settings = {name: getattr(form, name) for name in ("sheet", "header", "separator", "encoding")}
    assert lines(saved(way), **settings) == lines(saved(way))


@pytest.mark.parametrize(
    ("name", "rows", "top"),
    [
        ("smoker.csv", 6, "Gender,Smoker,Cancer|Male,Smoker,Cancer"),
        ("three_header_rows.tab", 14, "sick,age,sex,bp|n,70,M,138"),
        ("tabular.tex", 8, "A,B,Y|0,1,+|0,0,-"),
        ("mac_excel.csv", 5, "Âge,Température,Région,Décision|31–40,élevée,Île-de-France,oui"),
        (
            "all_forms.arff",
            4,
            "size,seen,kind,class,weight|1,2020-02-01,x,p,2|2,2020-01-02,y,q,1|3,2020-04-03,z,p,1|4,2020-03-04,y,q,1",
        ),
    ],
)
def test_a_file_has_its_names_and_rows(name, rows, top):
    found = lines(case(name))
    assert len(found) == rows + 1
    assert "|".join(map(",".join, found)).startswith(top)


def test_a_semicolon_inside_cells_is_no_separator_below_a_title():
    assert lines("My survey / Note,x,y / c;d,4,74 / a;b,8,65")[:2] == [["Note", "x", "y"], ["c;d", "4", "74"]]


def test_what_may_be_a_title_as_wide_as_the_table_is_pointed_at():
    assert noted(read("Survey, March / Sky,Mark / Fog,B / Sun,B / Sun,A"), "header=2")


def test_a_comma_inside_pasted_numbers_is_no_separator():
    assert content(read(case("pasted_thousands.txt")))["Income"] == [50000, 62000, 80000, 21000, 95000, 34000]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (case("cities.csv"), "one column"),
        (case("short_header.csv"), "Line 1 has 3 names .* 4 cells"),
        (case("pasted_two_word_names.txt"), "Line 1 has 7 names .* 5 cells"),
        ("Colour, Size, Fruit / red, big, round, apple / green, small, oval, grape", "3 names"),
        ("P,Q,y / (0, 1, +) / (2, 0, +) / (1, 0, -)", "in brackets"),
        ("<Sunny, Warm, Yes> / <Rainy, Cold, No>", "in brackets"),
        (r"\documentclass{article} / Some words, and more", "no tabular"),
        (zipped({"train.csv": "a,y", "test.csv": "a"}), "“train.csv” and “test.csv”"),
        (zipped({}).replace(b"\x05\x06", b"\x03\x04"), "damaged"),
        (gzip.compress(text().encode())[:-20], "damaged"),
    ],
    ids=lambda value: "file" if isinstance(value, bytes) else None,
)
def test_what_is_no_table_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("Cover,Passed,Quality / None,0,Poor / Partial,0,Fair /  / Total,1,Good", None),
        ("# rooms,y / 1,p / 2,q", None),
        ("Student,1,2,3,Result / Al,4,5,3,pass / Bo,2,1,0,fail", None),
        ("Person,Smoker,Cancer / Al,Smoker,Cancer / Bo,Non-smoker,None / Cy,Smoker,Cancer", None),
        ("Sex,Smoker,Drinker,Obese,Cancer / M,Smoker,Drinker,Obese,Cancer / M,No,No,No,No", "header=none"),
        ("Homework 3,question 2 / Sky,Go" + " / Sun,No / Rain,Yes" * 3, "header=2"),
    ],
)
def test_a_rectangle_is_read_as_it_stands(typed, note):
    assert lines(typed) == [line.split(",") for line in typed.split(" / ") if line]
    assert note is None or noted(read(typed), note)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"t.csv": data})])
def test_an_archive_must_fit_the_limit_once_unpacked(pack, monkeypatch):
    monkeypatch.setattr("treestep.app.tables.formats.archives.MOST_BYTES", 2**20)
    with pytest.raises(LimitError, match="unpacks past the limit of 1 MB"):
        read(pack(b"1,a\n" * 2**19))


def test_names_that_do_not_fit_can_be_joined_in_the_text():
    found = preview_file(case("pasted_two_word_names.txt"), Reading())
    misfit, typed = found["misfit"], found["text"].split("\n")
    assert (len(misfit["names"]), misfit["width"], misfit["first_rows"][0][2]) == (7, 5, "Single")
    names = ["Tid", "Refund", "Marital Status", "Taxable Income", "Cheat"]
    typed[misfit["line"] - 1] = misfit["separator"].join(f'"{name}"' for name in names)
    assert lines("\n".join(typed))[:2] == [names, ["1", "Yes", "Single", "125K", "No"]]


def test_only_text_is_offered_for_editing():
    assert preview_file(saved("gzip"), Reading())["text"] == text()
    assert preview_file(saved("xlsx"), Reading())["text"] is None
    assert preview_file(b"x,y\n" + b"1,a\n" * 60_000, Reading())["text"] is None


def test_orange_gives_each_column_its_type_and_role():
    typed = "y;n;id;note;size;zip / b a;c;d;string;c;d / class;weight;meta;"
    typed += " / a;2;1;hi;1.5;7 / b;1;2;ho;2.5;8 / a;1;3;ha;?"
    data = typed.replace(";", "\t").replace(" / ", "\n").encode()
    grid = read_grid(data, Reading())
    assert (grid.target, grid.weight, grid.ignored) == (0, 1, {2, 3})
    assert grid.declared == {0: ("b", "a"), 1: None, 2: (), 4: None, 5: ()}
    source = read(data)
    assert content(source) == {"size": [1.5, 2.5, None], "zip": ["7", "8", None], "y": ["a", "b", "a"]}
    assert (source.table.classes, source.table.weights.tolist()) == (("b", "a"), [2, 1, 1])


def test_rows_of_single_letters_are_not_taken_for_orange():
    assert len(lines("cap\tstalk / c\td / c\tw / s\td")) == 4


def test_arff_has_sparse_rows_quotes_and_weights():
    head = "@RELATION r / @attribute x REAL / @attribute 'the kind' {a, 'it\\'s 5%'}"
    head += " / @attribute y {p,q} / @data"
    source = read(f"{head} / {{1 'it\\'s 5%', 2 q}}, {{0.5}} / {{0 3}} / ?,, a,q % none")
    assert content(source) == {"x": [0, 3, None], "the kind": ["it's 5%", "a", "a"], "y": ["q", "p", "q"]}
    assert source.table.weights.tolist() == [0.5, 1, 1]


def test_latex_is_read_as_it_is_printed():
    source = r"""\documentclass{article}
    % \begin{tabular}{c} old \end{tabular}
    \begin{table}[h] \centering \begin{tabular}[t]{@{}l|p{2cm}c@{}}
    \toprule & \multicolumn{2}{c}{Survey} \\ \cmidrule(lr){2-3}
    \textbf{Age} & {\bf Share} & Gr\"o\ss{}e \\[2pt] \midrule
    \multirow{2}{*}{$\leq 30$} & 5\% & A \& B \\ % a remark & more
     & \texttt{x\_1} & \textcolor{red}{$+$} \\
    31--40 & 1{,}000 & $\alpha$
    \end{tabular} \caption{Two \\ lines} \end{table}"""
    assert lines(source.encode()) == [
        ["Age", "Share", "Größe"],
        ["≤ 30", "5%", "A & B"],
        ["≤ 30", "x_1", "+"],
        ["31–40", "1,000", r"\alpha"],
    ]
