"""No rule for untidy files may change a table that is already clean."""

import csv
import io
import random

import pytest
from table_text import content, noted, read, values

from treestep.app.tables import table_csv

WORDS = {
    name: labels.split("|")
    for name, labels in {
        "Outlook": "Sunny|Overcast|Rain",
        "Grade": "A|B|C|F|Absent",
        "Mark": "A+|A|A-|B|Absent|Fail",
        "Size": "S|M|L|XL|Small print",
        "Blood": "A|B|AB|O|O+|O-",
        "Language": "C|C++|C#|R|Rust|Python|CSS",
        "Test": "+|-|++|+/-|--|+++",
        "Quality": "Good|Average|Poor|Below average",
        "Level": "Min|Mean|Max",
        "Cover": "Total|Partial|None",
        "Pupil": "Max|Min|Al|Jo|Nan|May",
        "Age band": "(0,18]|(18,65]|(65,99]",
        "Range": "[0,1)|[1,2)|[2,3]",
        "Cell": "(0,0)|(0,1)|(10,20)|(2,15)",
        "Basket": "{milk, eggs}|{tea, jam}|[a, b]",
        "Screen": '13"|15"|17"',
        "Odds": "1/2|1/3|3/4",
        "Pressure": "120/80|130/80|110/80",
        "Place": "Paris, France|Austin, TX|Lima, Peru",
        "Income": "<=30|31..40|>40",
        "Vote": "y|n",
        "Flag": "TRUE|FALSE",
        "Direction": "N|NE|S|SW|E",
        "Vitamin": "C|Calcium|D|Iron",
        "Genotype": "AA|Aa|aa",
        "Stage": "I|II|III|In situ",
        "Stars": "*|**|***",
        "Rule": "x=1|x=2|y=1",
        "Step": "1. Plan|2. Build|3. Ship",
        "Film": "Alien: Covenant|Up|Heat",
        "Education": "No degree|High school|Some college or more",
        "Answer": "a) yes it is|b) not at all",
        "Note": "a;b|c;d|e",
        "Name": "O'Neil|D'Arcy|'t Hart",
        "Kind": "class|method|label",
        "Decision": "play|stay",
        "Play": "Yes|No",
        "B": "a|b|c",
    }.items()
}
NUMBERS = {
    "x": range(10),
    "Passed": range(2),
    "Score": range(60, 80),
    "Year": range(2019, 2023),
    "Salary": range(30_000, 60_000),
    "Change": [tenths / 10 for tenths in range(-50, 50)],
}


def clean_table(chance):
    rows, gaps = chance.choice([2, 3, 4, 5, 6, 8, 14, 30]), chance.choice([0, 0, 0.2])
    names = chance.sample([*WORDS, *NUMBERS], chance.choice([2, 2, 3, 3, 4, 5, 8]))
    if chance.random() < 0.5:
        names[1:] = chance.sample(sorted(NUMBERS.keys() - {names[0]}), min(len(names) - 1, 3))
    table = {}
    for name in names:
        own = NUMBERS.get(name) or chance.sample(WORDS[name], chance.randint(2, len(WORDS[name])))
        cells = chance.choices(own, k=rows)
        if name != names[-1]:
            cells[1:] = [None if chance.random() < gaps else cell for cell in cells[1:]]
        table[name] = cells
    return table


def as_text(cells):
    return ["" if cell is None else str(cell).removesuffix(".0") for cell in cells]


def columns_of(source):
    """Those set aside too."""
    return {role.typed.column.name: as_text(values(role.typed.column)) for role in source.roles}


@pytest.mark.parametrize("batch", range(4))
def test_a_table_written_by_a_program_comes_back_cell_for_cell(batch):
    for seed in range(batch * 500, batch * 500 + 500):
        chance, file = random.Random(seed), io.StringIO()
        table = clean_table(chance)
        quoting = chance.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
        writer = csv.writer(file, delimiter=chance.choice(",,,;\t"), quoting=quoting)
        writer.writerows([table, *zip(*table.values(), strict=True)])
        expected = {name: as_text(cells) for name, cells in table.items()}
        assert columns_of(read(file.getvalue().encode())) == expected, (seed, file.getvalue())


@pytest.mark.parametrize(
    "text",
    [
        # Like a line of statistics or a footnote.
        "Name,Hours,Pass / Al,1,0 / Bo,5,1 / Cy,3,0 / Max,5,1",
        "Name,Hours,Pass / Al,1,0 / Bo,5,1 / Cy,3,0 / Min,1,0",
        "Name,Hours,Pass / Al,1,0 / Bo,5,1 / Max Weber,5,1 / Min Lee,1,0",
        "Quality,Price / Good,30 / Poor,10 / Good,32 / Poor,12 / Average,21",
        "Price,Quality / 30,Good / 10,Poor / 32,Good / 12,Poor / 21,Average",
        "Dose,Risk / 1,Low / 2,Low / 5,High / 5,Highest",
        "Level,Year / Max,2021 / Mean,2020 / Min,2020 / Min,2022",
        "Brand,Price,Sold / Shell,3,1 / BP,4,0 / Esso,5,1 / Total,4,0",
        "Cover,Change,x,Pay / Partial,4.6,2,511 / Partial,2.3,5,322 / Total,0.5,7,398",
        "Op,Args,Fast / Sort,1,0 / Join,2,1 / Map,1,0 / Sum,1,1",
        "Size,Class,Wind / 1,p,weak / 2,q,weak / 3,q,strong / 4+,p,",
        "Film,Year,Good / Up,2009,yes / Heat,1995,no / Jaws,1975,yes /  / Alien: Covenant,2017,no",
        # Like a title above names.
        "Mood,Activity / tired,play / sad,work / glad,work / glad,rest / sad,rest",
        "Word,Kind / if,label / for,keyword / x,name / y,name / while,keyword",
        "Name:,Sky:,Go: / Al,fog,maybe / Bo,sun,no / Cy,sun,no / Di,rain,yes",
        "Column 1,Column 2 / Al,yes / Bo,no / Cy,no / Di,no",
        "Sky,Go /  / fog,maybe / sun,no / sun,no / rain,yes",
        "# rooms,# baths,y / 1,1,p / 2,1,q",
        # Like a table on its side.
        "Name,Q1,Q2,Q3,Q4,Q5 / Al,a,b,a,b,a / Bo,c,d,c,d,d",
        "Country,2019,2020,2021,2022 / Peru,1,2,3,1 / Chad,0,0,1,1",
        # Like a list or a ruled line.
        "Age,x,Size / (0-10],1,[5-9) / (10-20],2,[0-5) / (0-10],1,[5-9)",
        "Range|y / (0,1)|a / (1,2)|b / (0,1)|a",
        "Rank,y / 1. Alice,a / 2. Bob,b / 3. Cy,a",
        "a|y / -|- / --|+ / +|+",
        "x,Test / 1,+ / ,--- / 2,-",
        "Morse,Next / .-,-... / -...,-.-. / -.-.,-..",
        "Note,Stars / a;b,** / a;b,** / a;b,*** / a;b,** / a;b,***",
        "a,y / p│q,p / r,q",
    ],
)
def test_a_clean_table_that_looks_like_an_untidy_one_stays_as_it_is(text):
    rows = [line.split("|" if "|" in text else ",") for line in text.split(" / ") if line]
    assert columns_of(read(text)) == {name: cells for name, *cells in zip(*rows, strict=True)}


@pytest.mark.parametrize(
    "cells",
    [
        *("A|Absent", "R|Rust", "N|None|Y", "M|F|Mixed", "P|F|Pending", "N|Y|Not sure", "Yes|1|Yes"),
        *("Si|N|F|Y", "Non|No|Si", "x|✓|", "1|1*|2|2*", "(1)|(2)|(3)", "(100,200)|(300,400)"),
        "2010-11|2011-12|2012-13",
    ],
)
def test_labels_that_only_look_alike_or_like_numbers_stay_as_typed(cells):
    source = read("v\tclass / " + " / ".join(f"{cell}\tp" for cell in cells.split("|")))
    assert columns_of(source)["v"] == cells.split("|")


@pytest.mark.parametrize(
    ("text", "rows", "note"),
    [
        ("Quality,Price / Good,30 / Poor,10 / Average,20", 3, "Line 4 (“Average”) was kept as a row"),
        ("Eclipse,Minutes / Partial,30 / Annular,12 / Total,7", 3, "Line 4 (“Total”) was kept as a row"),
        ("Team,Goals,Team,Goals / A,1,B,2 / C,0,D,0", 2, "Team (2)"),
        (
            "Name,Q1,Q2,Result / Al,sick,sick,Resit / Bo,30,40,Pass / Cy,35,50,Fail / Di,40,60,Pass",
            4,
            "“sick”",
        ),
    ],
)
def test_what_could_be_either_is_kept_and_said(text, rows, note):
    source = read(text)
    assert len(source.table) == rows
    assert noted(source, note)


def test_a_dash_before_a_number_is_its_sign_and_no_bullet():
    assert content(read("Change,y / - 3,a / - 4,b / - 5,a"))["Change"] == [-3, -4, -5]


def test_the_download_of_a_table_without_names_keeps_its_first_row():
    source = read("fog,maybe" + " / sun,no / rain,yes" * 3, header="none")
    assert content(read(table_csv(source))) == content(source)
