"""From a fitted scikit-learn model to its picture on screen, beside dtreeviz and supertree."""

import tempfile
import warnings
from functools import partial
from io import BytesIO
from pathlib import Path

import pandas as pd
import pictures
from opening import look_at, show
from peers import HEADER, Row, best_time
from serving import SCREEN, chromium, make_table
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

from treestep.app import explore

# How many times as fast as each peer treestep should be.
TARGETS = {"dtreeviz": 2, "supertree": 1}


def first_picture(page, folder, tree, X, y, classes):
    """The still picture that a notebook shows while the explorer is being written."""
    file = Path(folder, "ours.svg")
    file.write_text(explore(tree, X, y, class_names=classes)._picture, "utf-8")
    look_at(page, file.as_uri(), "svg text")


def whole_explorer(page, folder, tree, X, y, classes):
    file = Path(folder, "ours.html")
    file.write_text(explore(tree, X, y, class_names=classes).html, "utf-8")
    look_at(page, file.as_uri(), ".tree .node")


def peer(page, folder, name, *fitted):
    show(page, getattr(pictures, f"draw_{name}")(folder, *fitted))


def rows(page, folder, work, X, labels):
    y, classes = pd.factorize(labels)
    fitted = DecisionTreeClassifier(max_depth=5, random_state=0).fit(X, y), X, y, list(classes)
    theirs = {name: best_time(partial(peer, page, folder, name, *fitted)) for name in TARGETS}
    for what, way in (("first picture", first_picture), ("whole explorer", whole_explorer)):
        ours = best_time(partial(way, page, folder, *fitted))
        yield from (Row(f"{work}, {what}", ours, name, theirs[name], TARGETS[name]) for name in TARGETS)


def lines():
    yield HEADER
    with chromium() as browser, tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # So that no library's import is counted against it.
        for library in (*TARGETS, "treestep.engine.sklearn"):
            __import__(library)
        page, iris = browser.new_page(viewport=SCREEN), load_iris(as_frame=True)
        yield from rows(page, folder, "Iris", iris.data, iris.target_names[iris.target])
        table = pd.read_csv(BytesIO(make_table(10_000, 10)))
        yield from rows(page, folder, "10,000 × 10", table.iloc[:, :-1], table.iloc[:, -1])


if __name__ == "__main__":
    for line in lines():
        print(line, flush=True)
