import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from folders import ROOT
from plotly.graph_objects import Figure
from sklearn.datasets import load_diabetes, load_iris

from treestep.app import explore, figure
from treestep.app.export.boxes import class_colour
from treestep.app.notebook.plotting.figure import MOST_FRAMES
from treestep.app.notebook.plotting.layers import MARKERS
from treestep.engine import InputError, grow

IRIS = load_iris()


def iris(columns=slice(None), **settings):
    names = IRIS.feature_names[columns]
    return grow(IRIS.data[:, columns], IRIS.target_names[IRIS.target], feature_names=names, **settings)


def boxes(layers, name="region"):
    """Each is drawn as five corners and a break."""
    return [
        (*layer.x[at : at + 2], *layer.y[at + 1 : at + 3], layer.fillcolor)
        for layer in layers
        if layer.name == name
        for at in range(0, len(layer.x) - 1, 6)
    ]


def points(drawn):
    return [layer for layer in drawn.data if layer.type == "scatter" and layer.mode == "markers"]


@pytest.mark.parametrize("settings", [{}, {"algorithm": "c45"}, {"prune": "cost_complexity", "alpha": 0.02}])
def test_in_every_frame_each_point_lies_in_one_box_of_its_predicted_class(settings):
    trace = iris(slice(0, 2), **settings)
    drawn = figure(trace)
    assert isinstance(drawn, Figure)
    assert [step.label for step in drawn.layout.sliders[0].steps] == [frame.name for frame in drawn.frames]
    assert [drawn.frames[0].name, drawn.frames[-1].name] == ["1", str(len(trace.steps))]
    assert boxes(drawn.frames[0].data) == []
    assert boxes(drawn.data) == boxes(drawn.frames[-1].data)
    for frame in drawn.frames[1:]:
        predicted = trace.predict_codes(trace.table.features, trace.tree_at(int(frame.name) - 1))
        shown = boxes(frame.data)
        for (x, y), code in zip(IRIS.data[:, :2], predicted, strict=True):
            holding = [colour for x0, x1, y0, y1, colour in shown if x0 < x <= x1 and y0 < y <= y1]
            assert holding == [class_colour(int(code))]


def test_where_another_column_decides_no_class_is_claimed():
    drawn = figure(iris(), x="petal length", y=0)
    assert (drawn.layout.xaxis.title.text, drawn.layout.yaxis.title.text) == (
        "petal length (cm)",
        "sepal length (cm)",
    )
    [(_, right, _, _, colour)], [(left, *_)] = boxes(drawn.data), boxes(drawn.data, "split on other columns")
    assert (right, left, colour) == (2.45, 2.45, class_colour(0))


def test_one_step_has_no_slider():
    drawn = figure(iris(), step=6)
    assert (drawn.frames, drawn.layout.sliders) == ((), ())
    assert drawn.layout.title.text.startswith("Step 6. Split on petal length")
    assert next(layer for layer in drawn.data if layer.name == "newest cut").x == (2.45, 2.45, None)
    assert [(layer.name, len(layer.x)) for layer in points(drawn)] == [
        (name, 50) for name in IRIS.target_names
    ]


def test_one_column_of_a_regression_gives_a_step_function():
    drawn = figure(grow([1, 2, 3, 4], [0.5, 1.5, 10.5, 11.5], max_depth=1))
    curve = next(layer for layer in drawn.data if layer.name == "prediction")
    assert (curve.x[1:3], curve.y) == ((2.5, 2.5), (1, 1, 11, 11, None))


@pytest.mark.parametrize("kind", ["forest", "adaboost", "gradient"])
def test_an_ensembles_cells_hold_its_predictions(kind):
    ensemble = iris(slice(0, 2), ensemble=kind, trees=3)
    drawn = figure(ensemble)
    cells, (x, y) = drawn.data[0], IRIS.data[:, :2].T
    shown = np.array(cells.z)[np.searchsorted(cells.y, y) - 1, np.searchsorted(cells.x, x) - 1]
    assert shown.tolist() == ensemble.predict_codes(ensemble.table.features).tolist()
    assert len(drawn.frames) == len(ensemble.steps)


def test_rows_that_are_not_drawn_are_counted_and_a_large_tree_has_fewer_frames():
    rows, target = load_diabetes(return_X_y=True)
    rows[:2, 0] = np.nan
    drawn = figure(grow(rows, target, max_depth=None, holdout=0.1), 0, 2)
    assert "2 rows with a missing value" in drawn.layout.xaxis.title.text
    assert set(points(drawn)[0].marker.symbol) == {"circle", "circle-open"}
    assert len(points(drawn)[0].x) == len(rows) - 2
    assert 10 <= len(drawn.frames) <= MOST_FRAMES


def test_a_users_text_stays_text():
    frame = pd.DataFrame(
        {
            "<b>day</b> $x$": pd.date_range("2020-01-01", periods=8),
            "<i>kind</i>": ["<sub>", "$a$"] * 4,
            "<s>y</s>": ['<a href="x">n</a>'] * 3 + ["&amp;"] * 5,
        }
    )
    drawn = figure(explore(frame).trace)
    text = str(drawn.to_dict()["data"]) + str([each.to_plotly_json() for each in drawn.frames])
    text += str([drawn.layout.title, drawn.layout.xaxis, drawn.layout.yaxis])
    assert set(re.findall(r"<\w+|\$", text)) == {"<br"}
    assert [layer.name for layer in points(drawn)] == ["&amp;amp;", '&lt;a href="x"&gt;n&lt;/a&gt;']
    assert points(drawn)[1].x[0] == "2020-01-01T00:00:00"


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"x": "petal lenth (cm)"}, "Did you mean petal length"),
        ({"y": 4}, "no column “4”"),
        ({"x": 1, "y": "sepal width"}, "two different columns"),
        ({"step": 999}, "no step 999"),
        ({"step": 0}, "step must be"),
    ],
)
def test_bad_arguments_are_refused_in_words(keywords, words):
    with pytest.raises(InputError, match=words):
        figure(iris(), **keywords)


def test_only_a_trace_is_taken():
    with pytest.raises(InputError, match="takes a trace, not a Bunch"):
        figure(IRIS)


def test_the_markers_are_the_pages():
    palette = (ROOT / "app/static/core/palette.js").read_text(encoding="utf-8")
    assert re.findall(r'^  "?([\w-]+)"?: "M', palette, re.MULTILINE) == MARKERS


def test_nothing_else_imports_plotly_or_scikit_learn():
    code = (
        "import sys, treestep.app.cli.main, treestep.app.web.application; from treestep.app import explore; "
        "explore('ten_points').html; sys.exit(bool({'plotly', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0
