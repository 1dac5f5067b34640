"""Each column's type and role: the target, the features, the weights, and what is set aside."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from treestep.app.tables.cells.names import CLASS_PAIRS, is_weight_name
from treestep.app.tables.columns.inference import ColumnType, TypedColumn, read_column
from treestep.app.tables.columns.quantities import Style
from treestep.app.tables.grid import Grid
from treestep.app.tables.quoting import quote, quotes
from treestep.app.tables.reading import Reading
from treestep.app.tables.schema.guess import Schema
from treestep.app.tables.schema.identifiers import EMPTY, marks_parts
from treestep.app.tables.schema.targets import is_classes, rank_targets
from treestep.engine import InputError, SettingError

RoleKind = Literal["feature", "target", "ignored", "weight", "class_counts", "parts"]
_MARKS = {".": ".", ",": ",", "point": ".", "dot": ".", "comma": ","}


@dataclass(frozen=True, eq=False)
class Role:
    typed: TypedColumn
    kind: RoleKind
    # Why it was set aside without being asked.
    reason: str | None = None
    # A role that the page offers for it.
    offer: Literal["weight", "parts"] | None = None


def assign_roles(
    grid: Grid, original: Grid, schema: Schema, columns: Sequence[TypedColumn], reading: Reading
) -> tuple[list[Role], tuple[str, ...], str | None]:
    """The schema with the user's corrections, the likely targets, and a note if the first is in doubt."""
    assigned, types = _chosen_roles(grid, reading), _chosen_types(grid, reading)
    if grid.weight is not None and grid.weight not in types and not (reading.weight or reading.class_counts):
        assigned.setdefault(grid.weight, "weight")
    counts = [index for index, kind in assigned.items() if kind in ("weight", "class_counts")]
    types |= dict.fromkeys(counts, "numeric")
    typed = [_corrected(grid, original, at, own, types.get(at), reading) for at, own in enumerate(columns)]
    totals = np.nansum([typed[at].column.values for at in counts if reading.class_counts], axis=0)
    roles = []
    for index, (own, stored) in enumerate(zip(typed, schema.columns, strict=True)):
        empty = np.isnan(own.column.values).all()
        if types.get(index) == "numeric" and empty and stored.classes is not None:
            raise SettingError(
                f"{quote(grid.names[index])} holds no numbers, so it cannot be read as numeric.",
                setting=assigned[index] if index in counts else "numeric",
            )
        reason = EMPTY if empty else stored.aside_if_counted if counts else stored.aside
        if own.column.categories is None and np.array_equal(own.column.values, totals):
            reason = "it only adds up the counts"
        reason = None if index in assigned or index in types else reason
        offer = None if index in assigned else _offer(own, bool(counts))
        roles.append(Role(own, assigned.get(index, "ignored" if reason else "feature"), reason, offer))
    scores = {at: own.scores for at, own in enumerate(schema.columns) if own.scores}
    free = {at: own for at, own in scores.items() if assigned.get(at) in (None, "target")}
    ranked, evident = rank_targets(free) if free and not reading.class_counts else ([], True)
    names, doubt = tuple(grid.names[at] for at in ranked), None
    if not reading.class_counts:
        if not reading.target and not ranked:
            raise InputError("No column is left to predict: all are empty or ignored.", setting="ignore")
        target = grid.find(reading.target, "target") if reading.target else ranked[0]
        stored, style = schema.columns[target], typed[target].style
        classes = stored.classes
        if classes is None:
            classes = is_classes(grid, target, typed[target].column)
        elif style.mark != stored.style.mark:
            classes = is_classes(original, target, read_column(original, target, style).column)
        wanted = _target_type(grid.names[target], types.get(target), classes, reading)
        roles[target] = Role(_read_target(grid, target, typed[target], wanted, reading), "target")
        doubt = None if reading.target else _doubt_about_target(roles, names[: 1 if evident else None])
    _keep_a_feature(grid, roles)
    return roles, names, doubt


def _corrected(
    grid: Grid, original: Grid, index: int, typed: TypedColumn, wanted: ColumnType | None, reading: Reading
) -> TypedColumn:
    style = typed.style
    if reading.decimal is not None:
        if reading.decimal.lower() not in _MARKS:
            raise SettingError(
                f"decimal must be . or , (or point or comma), not {quote(reading.decimal)}.", "decimal"
            )
        style = replace(style, mark=_MARKS[reading.decimal.lower()], basis="chosen")
    if reading.date_order != "auto" and (style.type == "dates" or style.order != "auto"):
        style = replace(style, order=reading.date_order, order_in_doubt=False)
    if style.mark != typed.style.mark or style.order != typed.style.order:
        # The type was guessed from other numbers. The unedited cells decide it again.
        undecided = Style(style.mark, style.basis, style.order, labels=style.labels)
        style = read_column(original, index, undecided).style
    return typed if style == typed.style and wanted is None else read_column(grid, index, style, wanted)


def _chosen_roles(grid: Grid, reading: Reading) -> dict[int, RoleKind]:
    if reading.class_counts and (reading.target or reading.weight or reading.task == "regression"):
        raise SettingError(
            "class_counts gives the classes and the weights: leave out target, weight and task.",
            setting="class_counts",
        )
    chosen: dict[RoleKind, Sequence[str | None]] = {
        "target": [reading.target],
        "weight": [reading.weight],
        "parts": [reading.parts],
        "class_counts": reading.class_counts,
        "ignored": reading.ignore,
    }
    assigned: dict[int, RoleKind] = {}
    for kind, names in chosen.items():
        setting = "ignore" if kind == "ignored" else kind
        for name in filter(None, names):
            other = assigned.setdefault(grid.find(name, setting), kind)
            if other != kind:
                raise _named_twice(name, other, setting)
    if reading.class_counts and list(assigned.values()).count("class_counts") < 2:
        raise SettingError("class_counts needs two or more columns, one for each class.", "class_counts")
    return assigned


def _chosen_types(grid: Grid, reading: Reading) -> dict[int, ColumnType]:
    types: dict[int, ColumnType] = {}
    chosen: dict[ColumnType, Sequence[str]] = {"categorical": reading.categorical, "numeric": reading.numeric}
    for kind, names in chosen.items():
        for name in names:
            if types.setdefault(grid.find(name, kind), kind) != kind:
                raise _named_twice(name, "categorical", kind)
    return types


def _named_twice(name: str, first: str, setting: str) -> SettingError:
    return SettingError(f"{quote(name)} is named in both {first} and {setting}. Choose one.", setting)


def _offer(typed: TypedColumn, counted: bool) -> Literal["weight", "parts"] | None:
    column = typed.column
    if column.categories is not None:
        return "parts" if marks_parts(column) else None
    return "weight" if not counted and is_weight_name(column.name) and not np.any(column.values < 0) else None


def _doubt_about_target(roles: list[Role], likely: Sequence[str]) -> str | None:
    start = f"{quote(likely[0])} was taken as the target."
    numeric = [role.typed.column.name for role in roles if role.typed.countable and role.kind != "ignored"]
    for pair in CLASS_PAIRS:
        if len(names := [name for name in numeric if name.lower() in pair]) == 2:
            return f"{start} If {quotes(names)} count the rows of each class, set them as class_counts."
    others = " or ".join(map(quote, likely[1:]))
    return f"{start} To predict {others}, set it as target." if others else None


def _target_type(name: str, chosen: ColumnType | None, classes: bool, reading: Reading) -> ColumnType:
    if reading.task == "auto":
        return chosen or ("categorical" if classes else "numeric")
    asked: ColumnType = "numeric" if reading.task == "regression" else "categorical"
    if chosen and chosen != asked:
        raise SettingError(
            f"{quote(name)} is set to {chosen}, which does not go with task={reading.task}.", setting="task"
        )
    return asked


def _read_target(
    grid: Grid, index: int, typed: TypedColumn, wanted: ColumnType, reading: Reading
) -> TypedColumn:
    if (wanted == "numeric") != (typed.column.categories is None):
        typed = read_column(grid, index, typed.style, wanted)
    if np.isnan(typed.column.values).all():
        raise InputError(
            f"The target {quote(grid.names[index])} has no {'numbers' if wanted == 'numeric' else 'values'}.",
            setting="task" if reading.task == "regression" else "target",
        )
    return typed


def _keep_a_feature(grid: Grid, roles: list[Role]) -> None:
    """If every feature was set aside, take the last one back."""
    if any(role.kind == "feature" for role in roles):
        return
    aside = [index for index, role in enumerate(roles) if role.reason not in (None, EMPTY)]
    if aside:
        roles[aside[-1]] = replace(roles[aside[-1]], kind="feature", reason=None)
    elif len(roles) == 1:
        raise InputError(
            f"Only one column was found ({quote(grid.names[0])}), but a tree needs a column to predict "
            "and one to predict it from. If the file has more, set the separator, or remove the quotes "
            "around its lines. In a spreadsheet, use Data > Text to Columns.",
            setting="separator",
        )
    else:
        raise InputError(
            "No column is left to predict from: all but the target are empty or ignored.", setting="ignore"
        )


def role_notes(roles: Sequence[Role]) -> Iterator[str]:
    for role in roles:
        name = quote(role.typed.column.name)
        if role.reason:
            yield f"{name} was set aside: {role.reason}."
        elif role.kind != "ignored":
            yield from role.typed.notes
        if role.offer == "weight" and not role.reason:
            advice = "If it counts the rows that a line stands for, make it the weight."
            yield f"{name} was read as a feature. {advice}"
