import itertools
import json
import re
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest
from export.exporting import AWKWARD, LABELS, LABELS_FILE, awkward_table, staircase, written
from random_tables import random_trace
from studies import study_of

from treestep.app.core.assets import STATIC
from treestep.app.export.boxes import CLASS_COLOURS, SCALE
from treestep.app.export.svg import tree_svg

SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [
        "".join(text.itertext()).replace("\xa0", " ").strip()
        for text in ElementTree.fromstring(svg).iter(f"{SVG}text")
    ]


def graphviz(dot, form):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    run = subprocess.run(["dot", f"-T{form}"], input=dot, capture_output=True, encoding="utf-8")
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


def drawn(study, name, **options):
    file = written(study, name, **options)
    return texts(file if name == "svg" else graphviz(file, "svg"))


def rectangles(svg):
    """Each node's box and its branch's label: left, top, right and bottom."""
    for group in ElementTree.fromstring(svg).iter(f"{SVG}g"):
        x, y = map(float, re.findall(r"[-\d.]+", group.get("transform")))
        for shape in group.findall(f"{SVG}rect[@rx]"):
            left, top, width, height = (float(shape.get(name)) for name in ("x", "y", "width", "height"))
            yield x + left, y + top, x + left + width, y + top + height


@pytest.mark.parametrize("name", ["svg", "dot"])
def test_a_picture_shows_the_columns_branches_and_counts(name):
    shown = drawn(study_of("play_tennis"), name)
    assert {"Outlook", "Humidity", "Wind", "Overcast", "Yes: 9", "No: 5", "14 rows · entropy 0.940"} <= set(
        shown
    )
    assert (shown.count("waiting"), sum("rows ·" in text for text in shown)) == (0, 8)


@pytest.mark.parametrize("name", ["svg", "dot"])
def test_a_picture_of_a_step_has_waiting_nodes(name):
    study = study_of("play_tennis")
    first_split = next(at for at, step in enumerate(study.trace.steps, 1) if step.kind == "split")
    assert drawn(study, name, step=first_split - 1).count("waiting") == 1
    assert drawn(study, name, step=first_split).count("waiting") == 3


@pytest.mark.parametrize("name", ["svg", "dot"])
def test_names_and_labels_show_as_typed(name):
    assert {LABELS[0], *LABELS[2:]} <= set(drawn(study_of(LABELS_FILE), name))
    assert {AWKWARD[0], *AWKWARD[2:]} <= set(drawn(study_of(awkward_table()), name))


@pytest.mark.parametrize("name", ["svg", "dot"])
def test_control_characters_and_very_long_names_make_a_valid_file(name):
    study = study_of(
        f"{'long ' * 4000},class / a\x07,\uffffx / a\x07,\uffffx / b,y / b,y", header=1, encoding="utf-8"
    )
    assert any(text.endswith("…") for text in drawn(study, name))


def test_dot_has_the_pruned_trees_branches():
    study = study_of("penguins", algorithm="c45")
    graph = json.loads(graphviz(written(study, "dot"), "json0"))
    names = [node["name"] for node in graph["objects"]]
    branches = {
        (f"n{node}", f"n{child}") for node, under in study.trace.tree.children.items() for child in under
    }
    assert {(names[edge["tail"]], names[edge["head"]]) for edge in graph["edges"]} == branches


def test_no_box_overlaps_another_or_leaves_the_picture():
    for seed in range(18):
        svg = tree_svg(random_trace(seed))
        boxes = list(rectangles(svg))
        for a, b in itertools.combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
        x, y, width, height = map(float, ElementTree.fromstring(svg).get("viewBox").split())
        assert all(x < box[0] and y < box[1] and box[2] < x + width and box[3] < y + height for box in boxes)


def test_a_tree_deeper_than_the_recursion_limit_is_drawn():
    trace = study_of(staircase(1100), max_depth="none").trace
    assert tree_svg(trace).count("<g ") == len(trace.nodes)


def test_the_colours_are_the_pages():
    palette = (STATIC / "core/palette.js").read_text(encoding="utf-8")
    assert re.findall('"(#[0-9a-f]{6})"', palette) == [*CLASS_COLOURS, *SCALE]


def test_a_class_that_is_a_number_is_named_with_its_target():
    shown = drawn(study_of("age,survived / 1,1 / 4,1 / 9,0 / 16,0 / 25,0"), "svg")
    assert {"survived = 1", "survived = 0: 3"} <= set(shown)
    assert not {"0", "1"} & set(shown)


def test_the_top_of_a_tree_says_how_many_leaves_are_left_out():
    assert "+ 8 leaves" in texts(tree_svg(study_of("iris").trace, depth=1))


def test_a_chart_has_each_branchs_rows_on_its_side_of_the_cut():
    svg = written(study_of("iris", max_depth=1), "svg", charts=True)
    chart = ElementTree.fromstring(svg).find(f"{SVG}g/{SVG}g")
    cut = float(re.match(r"M([\d.]+)", chart.find(f"{SVG}path[@stroke-dasharray]").get("d"))[1])
    areas = Counter()
    for bar in chart.iter(f"{SVG}rect"):
        areas[bar.get("fill"), float(bar.get("x")) > cut] += float(bar.get("height"))
    assert set(areas) == set(zip(CLASS_COLOURS, [False, True, True], strict=False))
    assert max(areas.values()) == pytest.approx(min(areas.values()), abs=0.1)


def test_every_split_of_any_tree_has_a_chart():
    for seed in range(18):
        trace = random_trace(seed)
        svg = tree_svg(trace, charts=True)
        assert len(ElementTree.fromstring(svg).findall(f"{SVG}g/{SVG}g")) == len(trace.tree.children)
        assert not re.search(r'[" MHV](nan|inf)\b', svg)
