"""Data frames and arrays as a grid of text, so that they are read by the same rules as a file."""

from typing import Any

import narwhals as nw
import numpy as np
from numpy.dtypes import StringDType

from treestep.app.tables.grid import FileFormat, Grid, Texts, distinct_names, texts
from treestep.app.tables.limits import check_shape
from treestep.engine import InputError


def frame_grid(frame: Any, y: Any) -> tuple[Grid, list[str]]:
    """The grid, and the columns that the frame declares to be categorical."""
    given = _columns(frame)
    if y is not None:
        given.append((str(getattr(y, "name", None) or "target"), y))
    lengths = {len(values) for _, values in given}
    if len(lengths) != 1 or 0 in lengths:
        raise InputError("The table needs one or more rows, and the same number in every column.")
    check_shape(max(lengths), len(given))
    names, notes = distinct_names([own for own, _ in given])
    series = [nw.from_native(values, series_only=True, pass_through=True) for _, values in given]
    cells = np.stack([_texts(values) for values in series], axis=1)
    grid = Grid(names, cells, np.arange(1, len(cells) + 1), FileFormat("frame", decimal="."), tuple(notes))
    dtypes = {names[at]: values.dtype for at, values in enumerate(series) if isinstance(values, nw.Series)}
    return grid, [name for name, dtype in dtypes.items() if dtype in (nw.Categorical, nw.Enum)]


def _columns(frame: Any) -> list[tuple[str, Any]]:
    if isinstance(frame, dict):
        return [(str(name), values) for name, values in frame.items()]
    try:
        table = nw.from_native(frame, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise InputError("Two columns of the frame have the same name. Rename one.") from None
    if isinstance(table, nw.LazyFrame):
        table = table.collect()
    if isinstance(table, nw.DataFrame):
        return [(str(column.name), column) for column in table.iter_columns()]
    array = frame if isinstance(frame, np.ndarray) else np.array(frame, dtype=object)
    if array.ndim != 2:
        raise InputError("Give a data frame, a dict of columns, or an array of rows by columns.")
    return [(f"x{index}", array[:, index]) for index in range(array.shape[1])]


def _texts(values: Any) -> Texts:
    if isinstance(values, nw.Series):
        values = values.to_numpy() if values.dtype.is_numeric() else values.to_list()
    if isinstance(values, np.ndarray) and values.ndim != 1:
        raise InputError("Each column, and y, must have one value a row.")
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiu":
        cells: Texts = values.astype(StringDType())
        # A frame turns whole numbers into 1.0 and 2.0 as soon as one is missing.
        whole = np.strings.endswith(cells, ".0")
        cells[whole] = np.strings.replace(cells[whole], ".0", "")
        cells[np.isnan(values)] = ""
        return cells
    return texts(["" if value is None else str(value).encode(errors="replace").decode() for value in values])
