"""The peers' way from a CSV file to a picture: python benchmarks/pictures.py PEER FILE FOLDER

Each imports only what it needs, since a fresh process is timed too. It gives the file that a browser must
still open, if there is one.
"""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def fitted(file):
    """With treestep's default criterion and depth."""
    table = pd.read_csv(file)
    X, (y, classes) = table.iloc[:, :-1], pd.factorize(table.iloc[:, -1])
    return DecisionTreeClassifier(criterion="entropy", max_depth=5).fit(X, y), X, y, list(classes)


def with_plot_tree(file, _folder):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.tree import plot_tree

    tree, X, _, classes = fitted(file)
    canvas = FigureCanvasAgg(Figure(figsize=(13.66, 7.68)))
    plot_tree(tree, feature_names=list(X), class_names=classes, filled=True, ax=canvas.figure.subplots())
    canvas.draw()


def draw_dtreeviz(folder, tree, X, y, classes):
    import logging

    import dtreeviz

    logging.getLogger("matplotlib.font_manager").disabled = True
    dtreeviz.model(tree, X, y, feature_names=list(X), class_names=classes).view().save(f"{folder}/tree.svg")
    return Path(folder, "tree.svg")


def draw_supertree(folder, tree, X, y, classes):
    from supertree import SuperTree

    with redirect_stdout(None):
        SuperTree(tree, X, y, list(X), classes).save_html(f"{folder}/tree.html")
    return Path(folder, "tree.html")


PEERS = {
    "plot_tree": with_plot_tree,
    "dtreeviz": lambda file, folder: draw_dtreeviz(folder, *fitted(file)),
    "supertree": lambda file, folder: draw_supertree(folder, *fitted(file)),
}

if __name__ == "__main__":
    print(PEERS[sys.argv[1]](*sys.argv[2:]) or "")
