"""From a fitted scikit-learn model to its picture on screen, beside dtreeviz and supertree.

Each tool makes what a notebook would show, and Chromium paints it. The libraries are already imported.
"""

import logging
import tempfile
import warnings
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from opening import look_at
from peers import HEADER, Row, best_time
from serving import SCREEN, chromium
from sklearn.datasets import load_iris, make_classification
from sklearn.tree import DecisionTreeClassifier

from treestep.app import explore
from treestep.app.notebook.picture import picture

TARGETS = {"dtreeviz": 2, "supertree": 1}


def show(page, file, text, selector):
    file.write_text(text, encoding="utf-8")
    look_at(page, file.as_uri(), selector)


def our_picture(page, folder, model, X, y):
    """What a notebook shows first."""
    explorer = explore(model, X, y)
    show(page, folder / "ours.svg", picture(explorer.trace, explorer.step), "svg g")


def our_explorer(page, folder, model, X, y):
    """What then takes its place."""
    show(page, folder / "ours.html", explore(model, X, y).html, ".tree .node")


def dtreeviz(page, folder, model, X, y):
    import dtreeviz

    names = [f"x{column}" for column in range(X.shape[1])]
    drawn = dtreeviz.model(model, X, y, feature_names=names, class_names=list(model.classes_)).view()
    show(page, folder / "dtreeviz.svg", drawn.svg(), "svg .node")


def supertree(page, folder, model, X, y):
    from supertree import SuperTree

    with redirect_stdout(None):
        SuperTree(model, X, y).save_html(str(folder / "supertree.html"))
    look_at(page, (folder / "supertree.html").as_uri(), "svg .treeNode")


def rows(page, folder, work, X, y):
    given = (page, folder, DecisionTreeClassifier(max_depth=5, random_state=0).fit(X, y), X, y)
    peers = {peer.__name__: best_time(partial(peer, *given), 1) for peer in (dtreeviz, supertree)}
    for what, ours in (("the picture", our_picture), ("the whole explorer", our_explorer)):
        seconds = best_time(partial(ours, *given))
        yield from (Row(f"{work}, {what}", seconds, name, peers[name], TARGETS[name]) for name in peers)


def lines():
    yield HEADER
    logging.getLogger("matplotlib.font_manager").disabled = True
    with chromium() as browser, tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for library in TARGETS:
            __import__(library)
        page = browser.new_page(viewport=SCREEN)
        yield from rows(page, Path(folder), "Iris", *load_iris(return_X_y=True))
        large = make_classification(10_000, 10, n_informative=6, n_classes=3, random_state=0)
        yield from rows(page, Path(folder), "10,000 × 10", *large)


if __name__ == "__main__":
    print(*lines(), sep="\n")
