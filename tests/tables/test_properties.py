"""Seeded: a table written in many forms reads back the same, and any bytes give a table or a refusal."""

import csv
import io
import json
import random
import unicodedata

import pytest
from folders import DATA
from table_text import content, noted, read

from treestep.app.tables import table_csv
from treestep.engine.errors import InputError

LABELS = ["grün", "weiß", "très bien", "a, b", "x; y", 'say "hi"', "None", "=1+1", "-", "@home", "TRUE"]
PIECES = [
    *b',;\t|" \n\n\r.-+%$#()/:0119eaA?\x00\xff\xc3'.decode("latin-1"),
    *(
        "NA",
        "1e999",
        "1e308",
        "-1e308",
        "sep=",
        "2024-01-",
        "31/12/9999 23:59-23",
        "\xef\xbb\xbf",
        "---",
        "1/0",
    ),
]


def random_table(chance):
    rows = chance.randint(8, 40)
    table = {"Größe": [chance.randint(-99_999, 999_999) / 100 + 0.0 for _ in range(rows - 1)] + [0.5]}
    for number in range(chance.randint(1, 3)):
        choices = chance.sample(LABELS, 3) if chance.random() < 0.6 else [3, 12.25, 1200, 0]
        table[f"Spalte {number}"] = choices[:2] * 2 + chance.choices([*choices, None], k=rows - 4)
    table["Klasse"] = ["ja", "nein"] * 2 + chance.choices(["ja", "nein"], k=rows - 4)
    return table


def written(table, chance):
    """The file, and whether it has a header."""
    separator, mark = chance.choice(",;\t|"), chance.choice(".,")
    grouped, padding = chance.random() < 0.5, chance.choice(["", "", " "])

    def cell(value):
        if value is None:
            return chance.choice(["", "?", "NA", "#N/A"])
        if isinstance(value, str):
            return value + padding
        text = f"{value:,}" if grouped else str(value)
        return text.translate(str.maketrans(".,", ",.")) if mark == "," else text

    headed = chance.random() < 0.8
    lines = [list(table)] * headed + [list(map(cell, row)) for row in zip(*table.values(), strict=True)]
    if chance.random() < 0.3:
        lines.insert(chance.randrange(len(lines)), [""] * len(table))
    if chance.random() < 0.3:
        lines = [["Messung vom Montag", *[""] * chance.choice([0, len(table) - 1])], *lines]
    if chance.random() < 0.3:
        lines = [["", *line, ""] for line in lines]
    file, end = io.StringIO(), chance.choice(["\n", "\r\n", "\r"])
    file.write(f"sep={separator}{end}" * (chance.random() < 0.2))
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(file, delimiter=separator, lineterminator=end, quoting=quoting).writerows(lines)
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", *["cp1252"] * headed])
    form = "NFC" if encoding == "cp1252" else chance.choice(["NFC", "NFD"])
    return unicodedata.normalize(form, file.getvalue()).encode(encoding), headed


@pytest.mark.parametrize("batch", range(4))
def test_a_table_reads_back_from_any_form_and_from_its_download(batch):
    for seed in range(batch * 75, batch * 75 + 75):
        chance = random.Random(seed)
        table = random_table(chance)
        data, headed = written(table, chance)
        source = read(data)
        if "Größe" not in source.names and noted(source, "set the encoding"):
            # One short word may fit several code pages. That is said, and can be corrected.
            source = read(data, encoding="cp1252")
        assert list(content(source).values()) == list(table.values()), (seed, data)
        assert not headed or list(content(source)) == list(table), (seed, data)
        assert content(read(table_csv(source))) == content(source), (seed, data)


def damaged(chance, samples):
    data = bytearray(chance.choice(samples))
    for _ in range(chance.randint(1, 12)):
        start = chance.randint(0, len(data))
        data[start : start + chance.choice([0, 0, 1, 5])] = chance.choice(PIECES).encode("latin-1")
    return bytes(data)


@pytest.mark.filterwarnings("error")
def test_any_bytes_give_a_table_or_a_refusal():
    chance, tables = random.Random(0), 0
    arff = (
        b"@relation r\n@attribute a {p,q}\n@attribute x real\n@attribute y {a,b}\n@data\np,1,a\n{1 2}\nq,2,b"
    )
    samples = [b"", b"x,y\n1,2\n3,4", b"d;y\n1/2/2024;1,5\n3/4/2024;2", arff]
    samples += [path.read_bytes() for path in sorted(DATA.glob("*.*")) if path.stat().st_size < 6000]
    for _ in range(1500):
        try:
            source = read(damaged(chance, samples))
        except InputError:
            continue
        assert json.dumps(source.inspect(), ensure_ascii=False).encode()
        assert table_csv(source)
        tables += 1
    assert tables > 100
