"""`explore`: the one-file explorer as the output of a notebook's cell."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import escape
from os import PathLike, fsdecode
from pathlib import Path
from typing import Any

import numpy as np

from treestep.app.api.formats import ExportOptions, export, format_of
from treestep.app.api.one_file.packing import Budget
from treestep.app.api.one_file.page import one_file
from treestep.app.core.saving import save_files
from treestep.app.core.terminal import note, printable
from treestep.app.core.text import plain
from treestep.app.explain.closing import summary
from treestep.app.query import SETTINGS, Query
from treestep.app.store import read_file, read_source
from treestep.app.study import Study, check_step, grow_study, within_steps
from treestep.app.tables import Reading, ReadTable, read_frame, with_test_rows
from treestep.engine import InputError, Option, SettingError, Trace, refuse_unknown
from treestep.engine.ensembles import Ensemble

# Smaller than a file's budget, since a notebook is saved often and may hold several explorers.
NOTEBOOK_BUDGET = Budget(megabytes=6, steps=2_000, cuts=4_000)

_STEP = Option("The step to open at.", "whole", least=1)
_HEIGHT = Option("The explorer's height in pixels.", "whole", least=320, most=4000)
_OWN_KEYWORDS = ("feature_names", "test_table", "step", "height")


@dataclass(frozen=True, repr=False)
class Explorer:
    """A notebook shows it when it is the last value of a cell, or is passed to `display`."""

    study: Study
    # The whole explorer, as a page of its own.
    html: str
    height: int

    @property
    def trace(self) -> Trace | Ensemble:
        return self.study.shown

    def save(self, path: str | PathLike[str], *, step: int | None = None, brief: bool = False) -> None:
        """Write a file, as `treestep export` does. The format follows the extension."""
        save_files({Path(path): export(self.study, format_of(fsdecode(path)), ExportOptions(step, brief))})

    def __repr__(self) -> str:
        trace = self.trace
        described = (
            f"It has {len(trace.members):,} trees." if isinstance(trace, Ensemble) else plain(summary(trace))
        )
        usage = "A notebook shows it, and .save('tree.html') writes it to a file."
        return f"<treestep explorer with {len(trace.steps):,} steps. {described} {usage}>"

    def _repr_html_(self) -> str:
        # The frame isolates its styles and shortcuts from the notebook's. The sandbox hides the kernel.
        title = escape(f"A decision tree that predicts {self.study.model.table.target.name}, step by step")
        return (
            f'<div><iframe title="{title}" sandbox="allow-scripts allow-downloads" allow="fullscreen *" '
            f'style="display:block;width:100%;height:{self.height}px;border:1px solid #8884;'
            f'box-sizing:border-box" srcdoc="{escape(self.html)}">'
            "To see this decision tree grow, trust the notebook or run the cell again.</iframe></div>"
        )


def explore(
    data: Any,
    y: Any = None,
    *,
    feature_names: Any = None,
    test_table: str | PathLike[str] | None = None,
    step: int = 1,
    height: int = 680,
    **settings: Any,
) -> Explorer:
    """Grow a decision tree, and step through it in a notebook.

    `data` is a pandas or Polars frame, a dict of columns, an array of rows, a file's path, or the name of an
    example such as "iris". Name the column to predict with `target=`, or give its values as `y`.
    Every setting of the command line is a keyword: `explore(frame, target="species", max_depth=3)`.
    """
    refuse_unknown(settings, [*SETTINGS, "member", *_OWN_KEYWORDS])
    y, settings = _separate_target(y, settings)
    query = Query.parse({"table": "", **{name: _as_list(value) for name, value in settings.items()}})
    source = _read_data(data, y, feature_names, query.reading)
    if test_table is not None:
        source = with_test_rows(source, *read_file(_expanded_path(test_table)))
    growing = dict(query.growing)
    study = within_steps(grow_study("", source, growing), growing, NOTEBOOK_BUDGET.steps)
    study = replace(study, member=query.member)
    for text in study.notes:
        note(f"Note: {printable(text)}")
    step = _STEP.parse("step", step)
    check_step(study.shown, step)
    return Explorer(study, one_file(study, step, budget=NOTEBOOK_BUDGET), _HEIGHT.parse("height", height))


def _separate_target(y: Any, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Either of `y` and `target` may be a column's name, or the values to predict."""
    target = settings.get("target")
    if y is not None and target is not None:
        raise SettingError("Give y or target, not both.")
    given = target if y is None else y
    if isinstance(given, str) or not hasattr(given, "__len__"):
        return None, {**settings, "target": given}
    return given, {**settings, "target": None}


def _as_list(value: Any) -> Any:
    """A set, an index or an array of column names counts as a list."""
    return sorted(value) if isinstance(value, set) else value.tolist() if hasattr(value, "tolist") else value


def _expanded_path(path: Any) -> str:
    if not isinstance(path, str | PathLike):
        raise SettingError("test_table must be a file's path. In a frame, mark the test rows and set parts.")
    return str(Path(path).expanduser())


def _read_data(data: Any, y: Any, feature_names: Any, reading: Reading) -> ReadTable:
    if not isinstance(data, str | PathLike):
        frame = data if feature_names is None else _named_columns(data, feature_names)
        return read_frame(frame, reading, "Table", y)
    if y is not None or feature_names is not None:
        raise InputError(
            "y and feature_names go with a frame or an array. For a file, name a column as target."
        )
    return read_source(_expanded_path(data), reading)


def _named_columns(rows: Any, feature_names: Any) -> Mapping[str, Any]:
    array = np.asarray(rows, dtype=None if hasattr(rows, "dtype") else object)
    names = [str(name) for name in feature_names]
    if array.ndim != 2 or not len(names) == len(set(names)) == array.shape[1]:
        raise InputError("feature_names must give a different name to each column of an array of rows.")
    return dict(zip(names, array.T, strict=True))
