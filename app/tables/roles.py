"""Each column's type and job: the target, the features, the weights, and what is set aside."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from treestep.app.tables.columns import Kind, Typed, read_column
from treestep.app.tables.grid import Grid
from treestep.app.tables.identifiers import BESIDE, EMPTY, reason_to_set_aside
from treestep.app.tables.names import (
    CLASS_PAIRS,
    is_answer_name,
    is_prose_name,
    is_target_name,
    is_weight_name,
)
from treestep.app.tables.phrases import quote, quotes
from treestep.app.tables.quantities import file_style
from treestep.app.tables.reading import Reading
from treestep.engine.errors import InputError, SettingError
from treestep.engine.table import Column, Part, holds_classes

Job = Literal["feature", "target", "ignored", "weight", "class_counts", "parts"]
PART_WORDS = {
    **dict.fromkeys(("train", "training"), Part.TRAIN),
    **dict.fromkeys(("validation", "validate", "valid", "val", "dev"), Part.VALIDATION),
    **dict.fromkeys(("test", "testing"), Part.TEST),
}
_MARKS_PARTS = "it marks rows for training and testing. To use it for that, set it as parts"


@dataclass(frozen=True, eq=False)
class Role:
    typed: Typed
    job: Job
    # Why it was set aside without being asked.
    reason: str | None = None
    # A setting that it looks made for.
    offer: Literal["weight", "parts"] | None = None


def assign_roles(grid: Grid, reading: Reading) -> tuple[list[Role], list[str]]:
    """A role for each column, and the notes on the choices made."""
    jobs, kinds = _chosen_jobs(grid, reading), _chosen_kinds(grid, reading)
    style = file_style(grid, reading)
    kinds |= {index: "numeric" for index, job in jobs.items() if job in ("weight", "class_counts")}
    typed = [read_column(grid, index, style, kinds.get(index)) for index in range(len(grid.names))]
    counted = bool(reading.weight or reading.class_counts)
    totals = np.nansum([typed[at].column.values for at, job in jobs.items() if job == "class_counts"], axis=0)
    roles = []
    for index, own in enumerate(typed):
        if kinds.get(index) == "numeric" and np.isnan(own.column.values).all():
            raise SettingError(
                f"{quote(grid.names[index])} holds no numbers, so it cannot be read as numeric."
            )
        reason, offer = None, None if index in jobs else _offer(own, reading)
        if index not in jobs and index not in kinds:
            if offer == "parts":
                reason = _MARKS_PARTS
            elif own.column.categories is None and np.array_equal(own.column.values, totals):
                reason = "it only adds up the counts"
            else:
                reason = reason_to_set_aside(grid, index, _before_edits(grid, index, own), counted)
        roles.append(Role(own, jobs.get(index, "ignored" if reason else "feature"), reason, offer))
    notes: list[str] = []
    if not reading.class_counts:
        target = grid.find(reading.target, "target") if reading.target else _default_target(roles, notes)
        roles[target] = Role(_read_target(grid, target, typed[target], kinds.get(target), reading), "target")
        notes += [] if reading.target else _doubts_about_target(roles, target)
    _keep_a_feature(grid, roles)
    return roles, notes + [note for role in roles for note in _notes(role)]


def _before_edits(grid: Grid, index: int, typed: Typed) -> Column:
    """An edit must not turn a row counter into a feature, or classes into numbers."""
    column = read_column(grid.origin, index, typed.style).column if grid.origin else typed.column
    return typed.column if np.isnan(column.values).all() else column


def _target_kind(column: Column) -> Kind:
    classes = column.categories is not None or holds_classes(column.values[~np.isnan(column.values)])
    return "categorical" if classes else "numeric"


def _chosen_jobs(grid: Grid, reading: Reading) -> dict[int, Job]:
    if reading.class_counts and (reading.target or reading.weight or reading.task == "regression"):
        raise SettingError(
            "class_counts gives the classes and the weights: leave out target, weight and task."
        )
    chosen: list[tuple[str, Job, tuple[str | None, ...]]] = [
        ("target", "target", (reading.target,)),
        ("weight", "weight", (reading.weight,)),
        ("parts", "parts", (reading.parts,)),
        ("class_counts", "class_counts", reading.class_counts),
        ("ignore", "ignored", reading.ignore),
    ]
    jobs: dict[int, Job] = {}
    for setting, job, names in chosen:
        for name in filter(None, names):
            other = jobs.setdefault(grid.find(name, setting), job)
            if other != job:
                raise SettingError(f"{quote(name)} is named in both {other} and {setting}. Choose one.")
    if reading.class_counts and list(jobs.values()).count("class_counts") < 2:
        raise SettingError("class_counts needs two or more columns, one for each class.")
    return jobs


def _chosen_kinds(grid: Grid, reading: Reading) -> dict[int, Kind]:
    kinds: dict[int, Kind] = {grid.find(name, "categorical"): "categorical" for name in reading.categorical}
    for name in reading.numeric:
        if kinds.setdefault(grid.find(name, "numeric"), "numeric") != "numeric":
            raise SettingError(f"{quote(name)} is named in both categorical and numeric. Choose one.")
    return kinds


def _offer(typed: Typed, reading: Reading) -> Literal["weight", "parts"] | None:
    column = typed.column
    if column.categories is not None:
        parts = {PART_WORDS.get(label.lower()) for label in column.categories[:10]}
        return "parts" if None not in parts and Part.TRAIN in parts and len(parts) > 1 else None
    free = not (reading.weight or reading.class_counts)
    return "weight" if free and is_weight_name(column.name) and not np.any(column.values < 0) else None


def _default_target(roles: list[Role], notes: list[str]) -> int:
    free = [
        index
        for index, role in enumerate(roles)
        if (role.job == "feature" or role.reason) and role.reason not in (EMPTY, BESIDE)
    ]
    named = [index for index in free if is_target_name(roles[index].typed.column.name)]
    plain = [index for index in free if not roles[index].offer and not roles[index].typed.column.dates]
    usable = [
        index
        for index in plain
        if roles[index].job == "feature" and not is_prose_name(roles[index].typed.column.name)
    ]
    if named or len(usable) > 1:
        return (named or usable)[-1]
    if not free:
        raise InputError("No column is left to predict: all are empty or ignored.")
    # With nothing else to learn from, even a column of all different values is the one to predict.
    target = (plain if len(plain) > 1 else free)[-1]
    if roles[target].offer == "weight":
        name = quote(roles[target].typed.column.name)
        notes.append(
            f"{name} is the target because no other column can be. If it counts rows, set it as weight."
        )
    return target


def _doubts_about_target(roles: list[Role], target: int) -> list[str]:
    """Where the names suggest that the default is not what the table's author meant."""
    columns = {at: role.typed.column for at, role in enumerate(roles) if role.job in ("feature", "target")}
    start = f"{quote(columns[target].name)} was taken as the target."
    numeric = [column.name for at, column in columns.items() if roles[at].typed.countable]
    for pair in CLASS_PAIRS:
        if len(names := [name for name in numeric if name.lower() in pair]) == 2:
            return [f"{start} If {quotes(names)} count the rows of each class, set them as class_counts."]
    first = min(columns)
    answers = [at for at, column in columns.items() if is_answer_name(column.name, at == first)]
    if answers and target not in answers and columns[target].name.lower() != "y":
        return [f"{start} To predict {quote(columns[answers[-1]].name)}, set it as target."]
    return []


def _read_target(grid: Grid, index: int, typed: Typed, kind: Kind | None, reading: Reading) -> Typed:
    name, column = quote(grid.names[index]), typed.column
    asked: Kind | None = (
        None if reading.task == "auto" else "numeric" if reading.task == "regression" else "categorical"
    )
    if kind and asked and kind != asked:
        raise SettingError(f"{name} is set to {kind}, which does not go with task={reading.task}.")
    wanted = asked or kind or _target_kind(_before_edits(grid, index, typed))
    if (wanted == "numeric") != (column.categories is None):
        typed = read_column(grid, index, typed.style, wanted)
    if np.isnan(typed.column.values).all():
        raise InputError(f"The target {name} has no {'numbers' if wanted == 'numeric' else 'values'}.")
    return typed


def _keep_a_feature(grid: Grid, roles: list[Role]) -> None:
    if any(role.job == "feature" for role in roles):
        return
    aside = [index for index, role in enumerate(roles) if role.reason not in (None, EMPTY)]
    if aside:
        roles[aside[-1]] = replace(roles[aside[-1]], job="feature", reason=None)
    elif len(roles) == 1:
        raise InputError(
            f"Only one column was found ({quote(grid.names[0])}), but a tree needs a column to predict "
            "and one to predict it from. If the file has more, set the separator."
        )
    else:
        raise InputError("No column is left to predict from: all but the target are empty or ignored.")


def _notes(role: Role) -> list[str]:
    name = quote(role.typed.column.name)
    if role.reason:
        return [f"{name} was set aside: {role.reason}."]
    notes = [] if role.job == "ignored" else list(role.typed.notes)
    if role.offer == "weight":
        notes.append(
            f"{name} was read as a feature. If it counts the rows that a line stands for, make it the weight."
        )
    return notes
