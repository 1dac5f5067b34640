"""Which column is predicted when no setting says, and as what."""

import random

import pytest
from table_text import content, noted, read

from treestep.app import explore

CHANCE = random.Random(0)
CELLS = {
    "number": lambda: f"{CHANCE.uniform(1, 90):.1f}",
    "whole": lambda: str(CHANCE.randint(40, 99)),
    "bit": lambda: CHANCE.choice("01"),
    "yes": lambda: CHANCE.choice(["Yes", "No"]),
    "two": lambda: CHANCE.choice(["Passed", "Failed"]),
    "sex": lambda: CHANCE.choice(["male", "female"]),
    "label": lambda: CHANCE.choice(["First", "Second", "Third", "Crew"]),
    "name": lambda: f"Person {CHANCE.random()}",
}


def table(columns, **settings):
    """Forty rows under `columns`, which are written as name:kind."""
    CHANCE.seed(0)
    names, kinds = zip(*(column.split(":") for column in columns.split(",")), strict=True)
    rows = [names, *([CELLS[kind]() for kind in kinds] for _ in range(40))]
    return read("\n".join(map(",".join, rows)), **settings)


@pytest.mark.parametrize(
    "columns",
    [
        "Class:label,Sex:sex,Age:whole,Survived:yes",
        "Math:whole,Science:whole,Notes:number",
        "Math:whole,Science:whole,Remarks:two",
        "Age:whole,Height:whole,Weight:whole",
        "Height:whole,Sex:sex,Weight:number",
        "Name:name,Class:label,Hours:number,Result:two",
        "Class size:whole,Hours:number,Score:whole",
        "Town:label,Size:number,Price:whole",
        "x:number,y:number,colour:label",
        "Play:yes,a:number,Result:two",
        "Wind:number,Rain:number,count:whole",
    ],
)
def test_the_last_column_is_the_target_without_asking(columns):
    source = table(columns)
    assert source.table.target.name == source.names[-1] == source.targets[0]
    assert source.target_evident
    assert not noted(source, "target")


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ("Instance:name,Classification:two,a1:yes,a2:yes", "Classification"),
        ("survived:bit,age:number,class:label,alive:yes,alone:yes", "survived"),
        ("amount:whole,default:bit,phone:yes,job:label", "default"),
        ("id:name,diagnosis:sex,radius:number,texture:number", "diagnosis"),
        ("letter:label," + ",".join(f"m{n}:whole" for n in range(16)), "letter"),
        ("class:sex,odor:label,habitat:label", "class"),
        ("species:label,mass:whole,sex:sex", "species"),
        ("y:number,x1:number,x2:number", "y"),
    ],
)
def test_strong_evidence_beats_the_last_column_which_is_then_offered(columns, target):
    source = table(columns)
    found = source.inspect()
    assert (found["target"], found["targets"][0], found["target_evident"]) == (target, target, False)
    assert source.names[-1] in found["targets"]
    assert noted(source, f"“{target}” was taken as the target", source.names[-1])
    assert table(columns, target=target).inspect()["target_note"] is None


@pytest.mark.parametrize(
    ("columns", "targets"),
    [
        ("Fruit:label,Mass:whole,Width:number", ("Width", "Fruit")),
        ("Class:label,Sex:sex,Age:whole,Lived:yes", ("Lived", "Class")),
        ("Legs:whole,Home:label,Animal:name", ("Home", "Animal")),
        ("Size:whole,Colour:label,Count:whole", ("Colour", "Count")),
    ],
)
def test_a_hint_makes_a_runner_up(columns, targets):
    source = table(columns)
    assert (source.targets, source.target_evident) == (targets, False)


def test_the_last_place_passes_on_when_its_column_gets_another_job():
    columns = "Plan:label,Size:number,Buys:yes,times:whole"
    assert table(columns, weight="times").targets[0] == table(columns, ignore="times").targets[0] == "Buys"


def test_python_names_the_target_and_the_runners_up(capsys):
    explore({"Survived": [0, 1, 1, 0], "Age": [22, 38, 26, 35], "Port": list("SCSQ")})
    assert "“Survived” was taken as the target. To predict “Port”" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "numbers", "task"),
    [
        ("Price", [150000, 210000, 260000, 340000, 120000, 420000, 235000, 180000], "regression"),
        ("Mark", [45, 52, 61, 70, 74, 83, 88, 95], "regression"),
        ("Effect", [-10, 7, 8, -7], "regression"),
        ("y", [1, 2, 5], "classification"),
        ("y", [2, 4] * 20, "classification"),
        ("class", [10, 20, 30, 40], "classification"),
    ],
)
def test_whole_numbers_that_hardly_repeat_are_a_quantity(name, numbers, task):
    assert read(f"x,{name} / " + " / ".join(f"0.5,{number}" for number in numbers)).table.task == task


def test_the_target_in_other_words_is_pointed_out_and_stays():
    rows = [f"{n % 3},{['no', 'yes'][n % 2]},{n % 4},{n % 2}" for n in range(12)]
    text = " / ".join(["deck,alive,finer,survived", *rows])
    source = read(text)
    assert (source.inspect()["leaks"], "alive" in content(source)) == (["alive"], True)
    assert noted(source, "“alive” is “survived” in other words")
    assert read(text, ignore="alive").leaks == ()


def test_a_quantity_in_another_unit_is_the_target_in_other_words():
    rows = [f"{n * n % 7},{n * 4.5 + 32},{n * 2.5}" for n in range(9)]
    assert read(" / ".join(["wind,F,C", *rows])).leaks == ("F",)


def test_a_format_declares_the_target_the_types_and_the_weights():
    source = read("y\tcode\tn\tnote / c\td\tc\td / class\t\tweight\tmeta / 0\t1\t2\tp / 1\t2\t3\tq")
    assert content(source) == {"code": ["1", "2"], "y": [0, 1]}
    assert (source.table.weights.tolist(), source.target_evident) == ([2, 3], True)
    assert content(read("cC#y,D#code,w#n,i#note / 0,1,2,p / 1,2,3,q")) == content(source)
