"""From a model and the user's rows to the final estimator and the table that its trees saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.validation import check_is_fitted

from treestep.engine.data import table_from_arrays
from treestep.engine.data.arrays import label_of
from treestep.engine.errors import InputError
from treestep.engine.sklearn.replaying.fitted import kind_of, not_training_rows
from treestep.engine.table import Column, Floats, Part, Table

# For the name of a one-hot column: the column that it came from, and its category.
Indicators = dict[str, tuple[str, str]]


@dataclass(frozen=True)
class Transform:
    """A pipeline's steps before its estimator. Calling it gives rows as that estimator's trees take them."""

    steps: list[Any]
    estimator: Any

    def apply(self, X: Any) -> Any:
        for step in self.steps:
            X = step.transform(X)
        return X

    def __call__(self, X: Any) -> Floats:
        try:
            X = self.apply(X)
            if hasattr(X, "columns") and hasattr(self.estimator, "feature_names_in_"):
                X = X[list(self.estimator.feature_names_in_)]
            rows = np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=np.float64)
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(f"The model cannot read these rows: {error}") from error
        if rows.ndim != 2 or rows.shape[1] != self.estimator.n_features_in_:
            raise InputError(
                f"The model was fitted on {self.estimator.n_features_in_:,} columns, "
                f"but these rows have the shape {rows.shape}."
            )
        return rows


def opened(model: Any) -> tuple[Any, Transform]:
    """The estimator inside any searches and pipelines."""
    steps: list[Any] = []
    while True:
        if isinstance(model, Pipeline):
            steps += _steps_of(model)[:-1]
            model = model.steps[-1][1]
        elif hasattr(model, "refit") and hasattr(model, "estimator"):
            _check_fitted(model)
            if not hasattr(model, "best_estimator_"):
                raise InputError("This search has refit=False, so it keeps no fitted model. Set refit=True.")
            model = model.best_estimator_
        else:
            break
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class. Pass a fitted model: {model.__name__}().fit(X, y).")
    if not type(model).__module__.startswith("treestep."):
        kind_of(model)
    _check_fitted(model)
    return model, Transform(steps, model)


def _steps_of(pipeline: Any) -> list[Any]:
    return [step for _, step in pipeline.steps if step not in (None, "passthrough")]


def _check_fitted(model: Any) -> None:
    try:
        check_is_fitted(model)
    except NotFittedError:
        raise InputError(
            f"This {type(model).__name__} is not fitted yet. Call its fit(X, y) first."
        ) from None


def training_table(
    estimator: Any,
    transform: Transform,
    training: tuple[Any, Any, Any],
    test: tuple[Any, Any],
    feature_names: Sequence[str] | None,
    class_names: Sequence[str] | None,
) -> Table:
    """The training rows, and then any test rows."""
    (X, y, sample_weight), (X_test, y_test) = training, test
    if (X_test is None) != (y_test is None):
        raise InputError("Test rows need both X_test and y_test.")
    rows = transform(X)
    target, weights = _vector("y", y, len(rows)), None
    parts = np.full(len(rows), Part.TRAIN, dtype=np.int8)
    if sample_weight is not None:
        is_one = np.ndim(sample_weight) == 0
        weights = _vector(
            "sample_weight", [sample_weight] * len(rows) if is_one else sample_weight, len(rows)
        )
    if X_test is not None:
        more = transform(X_test)
        rows, target = np.vstack([rows, more]), np.append(target, _vector("y_test", y_test, len(more)))
        parts = np.append(parts, np.full(len(more), Part.TEST, dtype=np.int8))
        weights = None if weights is None else np.append(weights, np.ones(len(more)))
    names, indicators = column_names(transform, X, feature_names)
    table, _ = table_from_arrays(rows, np.zeros(len(rows)), names, weights, "regression")
    features = tuple(_indicator(column, indicators) for column in table.features)
    name = getattr(y, "name", None)
    column = _target(estimator, "y" if name is None else str(name), target, class_names)
    return replace(table, features=features, target=column, parts=parts)


def _vector(name: str, values: Any, rows: int) -> Any:
    array = np.asarray(values)
    if array.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"{name} must hold one value for each of the {rows:,} rows, but its shape is {array.shape}."
        )
    return array.ravel()


def _target(estimator: Any, name: str, y: Any, class_names: Sequence[str] | None) -> Column:
    if not is_classifier(estimator):
        if class_names is not None:
            raise InputError("class_names goes with a classifier, but this model predicts a number.")
        try:
            return Column(name, np.asarray_chkfinite(y, dtype=np.float64).copy())
        except (ValueError, TypeError):
            raise not_training_rows("y must hold a number for every row") from None
    classes = estimator.classes_.tolist()
    labels = tuple(map(label_of, classes if class_names is None else class_names))
    if not len(labels) == len(set(labels)) == len(classes):
        raise InputError(f"class_names must hold {len(classes)} different names, one for each class.")
    codes = {label: code for code, label in enumerate(classes)}
    try:
        return Column(name, np.array([codes[label] for label in y.tolist()], dtype=np.float64), labels)
    except KeyError as error:
        raise not_training_rows(f"it never saw the class {error}") from None


def column_names(transform: Transform, X: Any, given: Sequence[str] | None) -> tuple[list[str], Indicators]:
    first = [*transform.steps, transform.estimator][0]
    own = getattr(first, "feature_names_in_", getattr(X, "columns", None)) if given is None else given
    names = None if own is None else [str(name) for name in own]
    if names is not None and len(names) != getattr(first, "n_features_in_", len(names)):
        raise InputError(f"feature_names must hold {first.n_features_in_} different names.")
    names, indicators = _names_after(transform.steps, names)
    if names is None and hasattr(transform.estimator, "feature_names_in_"):
        names = [str(name) for name in transform.estimator.feature_names_in_]
    return names or [f"x{index}" for index in range(transform.estimator.n_features_in_)], indicators


def _names_after(steps: Sequence[Any], names: list[str] | None) -> tuple[list[str] | None, Indicators]:
    """None once a step cannot name its output."""
    indicators: Indicators = {}
    for step in steps:
        if isinstance(step, Pipeline):
            names, more = _names_after(_steps_of(step), names)
            indicators |= more
            continue
        # A step that was fitted on a frame accepts only that frame's names.
        before = list(step.feature_names_in_) if hasattr(step, "feature_names_in_") else names
        before = before or [f"x{index}" for index in range(getattr(step, "n_features_in_", 0))]
        try:
            names = [str(name) for name in step.get_feature_names_out(before or None)]
        except AttributeError:
            names = None
            continue
        if isinstance(step, OneHotEncoder):
            indicators |= _encoded(step, before)
        elif isinstance(step, ColumnTransformer):
            indicators |= dict(_encoded_within(step, before, names))
    return names, indicators


def _encoded(encoder: Any, columns: Sequence[str]) -> Indicators:
    found: Indicators = {}
    for column, categories in zip(columns, encoder.categories_, strict=True):
        found[f"{column}_infrequent_sklearn"] = (column, "infrequent")
        for category in categories:
            is_missing = category is None or category != category
            found[f"{column}_{category}"] = (column, "missing" if is_missing else label_of(category))
    return found


def _encoded_within(
    transformer: Any, before: list[str], after: list[str]
) -> Iterator[tuple[str, tuple[str, str]]]:
    for name, step, _ in transformer.transformers_:
        outputs = after[transformer.output_indices_[name]]
        if isinstance(step, str) or not outputs:
            continue
        own, indicators = _names_after(
            [step], [before[at] for at in transformer._transformer_to_input_indices[name]]
        )
        pairs = zip(own or (), outputs, strict=False)
        yield from ((output, indicators[inner]) for inner, output in pairs if inner in indicators)


def _indicator(column: Column, indicators: Indicators) -> Column:
    """A one-hot column is named for its question, unless a later step has scaled it."""
    if column.name not in indicators or not np.isin(column.values, (0, 1)).all():
        return column
    source, category = indicators[column.name]
    return replace(column, name=f"{source} is {category}", indicates=(source, category))
