"""The settings of growing, pruning and ensembles, with the three presets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from treestep.engine.errors import SettingError
from treestep.engine.options import Option, options_of, parse_options, setting
from treestep.engine.table import Task

CriterionName = Literal["entropy", "gini", "gain_ratio", "error", "squared_error"]

TASK = Option(
    "Whether the target holds classes or numbers.", choices=("auto", "classification", "regression")
)


@dataclass(frozen=True)
class Settings:
    """Every setting with its value in force. Make one with `resolve`, which applies the preset."""

    algorithm: Literal["id3", "cart", "c45"] = setting(
        "id3", Option("The preset that the other settings start from.", choices=("id3", "cart", "c45"))
    )
    criterion: CriterionName = setting(
        "entropy",
        Option("How a split is scored.", choices=("entropy", "gini", "gain_ratio", "error", "squared_error")),
    )
    log_base: Literal["2", "e", "10"] = setting(
        "2", Option("The logarithm in entropy.", choices=("2", "e", "10"))
    )
    max_depth: int | None = setting(
        5, Option("The depth at which nodes become leaves. The root is depth 0.", "whole", ("none",))
    )
    min_samples_leaf: float | None = setting(
        None, Option("The fewest rows that a branch may hold.", "number", ("none",))
    )
    min_samples_split: float | None = setting(
        None, Option("The fewest rows that a node needs to be split.", "number", ("none",))
    )
    min_gain: float | None = setting(
        None, Option("The smallest gain that is worth a split.", "number", ("none",))
    )
    max_leaves: int | None = setting(
        None, Option("The most leaves. The best splits are made first.", "whole", ("none",), least=1)
    )
    branches: Literal["multiway", "binary"] = setting(
        "multiway", Option("A branch for each category, or two subsets.", choices=("multiway", "binary"))
    )
    thresholds: Literal["midpoint", "observed"] = setting(
        "midpoint",
        Option("Cut halfway between two values, or at the lower.", choices=("midpoint", "observed")),
    )
    zero_gain: Literal["stop", "split"] = setting(
        "stop", Option("What to do when the best gain is zero.", choices=("stop", "split"))
    )
    order: Literal["depth", "breadth", "best"] = setting(
        "depth", Option("Which waiting node comes next.", choices=("depth", "breadth", "best"))
    )
    forced: tuple[str, ...] = setting(
        (), Option("A choice made by hand, such as root.0:leaf, root:best:Wind or root:2.5:Age.", "texts")
    )
    prune: Literal["none", "reduced_error", "cost_complexity", "pessimistic", "penalty"] = setting(
        "none",
        Option(
            "How the grown tree is cut back.",
            choices=("none", "reduced_error", "cost_complexity", "pessimistic", "penalty"),
        ),
    )
    alpha: float | Literal["cv"] = setting(
        "cv", Option("The price of a leaf in cost_complexity; cv cross-validates it.", "number", ("cv",))
    )
    confidence: float = setting(
        0.25, Option("The confidence in pessimistic pruning; lower prunes more.", "number", (), 1e-6, 0.5)
    )
    leaf_penalty: float = setting(
        0.5, Option("The errors added for each leaf in penalty pruning.", "number", most=1e9)
    )
    holdout: float = setting(0.0, Option("The share of rows held out for testing.", "number", most=0.95))
    seed: int = setting(0, Option("The seed of every random draw.", "whole", most=2**32 - 1))
    ensemble: Literal["none", "bagging", "forest", "adaboost", "gradient"] = setting(
        "none",
        Option(
            "Grow many trees and combine them.", choices=("none", "bagging", "forest", "adaboost", "gradient")
        ),
    )
    trees: int = setting(25, Option("The trees (or rounds) in an ensemble.", "whole", least=1, most=1000))
    max_features: int | None = setting(
        None, Option("The columns that a forest draws at each node.", "whole", ("none",), least=1)
    )
    learning_rate: float = setting(
        1.0, Option("How much of each boosting round is added.", "number", most=10, exclusive=True)
    )

    @classmethod
    def resolve(cls, given: Mapping[str, object], task: Task) -> "Settings":
        """The given settings over their preset. Raises `SettingError` for a meaningless combination."""
        chosen = parse_options(GROWING, given)
        settings = cls(**{**_defaults(chosen, task), **chosen})
        _check_task(settings, task)
        _check_combination(settings, chosen)
        return settings


GROWING = options_of(Settings)

_C45_RULES = {
    "criterion": "gain_ratio",
    "branches": "multiway",
    "thresholds": "observed",
    "zero_gain": "stop",
}
_PRESETS: dict[str, dict[str, Any]] = {
    "id3": {},
    "cart": {"criterion": "gini", "branches": "binary", "zero_gain": "split"},
    "c45": {**_C45_RULES, "max_depth": None, "min_samples_leaf": 2, "prune": "pessimistic"},
}
_ENSEMBLES: dict[str, dict[str, Any]] = {
    "none": {},
    "bagging": {"max_depth": None, "prune": "none"},
    "forest": {"max_depth": None, "prune": "none"},
    "adaboost": {"max_depth": 1, "prune": "none"},
    "gradient": {"max_depth": 3, "prune": "none", "learning_rate": 0.1, "criterion": "squared_error"},
}

# A setting that means something only when another has one of these values.
APPLIES_WITH: dict[str, tuple[str, tuple[str, ...]]] = {
    "log_base": ("criterion", ("entropy", "gain_ratio")),
    "alpha": ("prune", ("cost_complexity",)),
    "confidence": ("prune", ("pessimistic",)),
    "leaf_penalty": ("prune", ("penalty",)),
    "forced": ("ensemble", ("none",)),
    "prune": ("ensemble", ("none",)),
    "trees": ("ensemble", ("bagging", "forest", "adaboost", "gradient")),
    "max_features": ("ensemble", ("forest",)),
    "learning_rate": ("ensemble", ("adaboost", "gradient")),
}


def _defaults(chosen: Mapping[str, Any], task: Task) -> dict[str, Any]:
    ensemble = chosen.get("ensemble", "none")
    algorithm = chosen.get("algorithm", "id3" if ensemble == "none" else "cart")
    defaults = {"algorithm": algorithm, **_PRESETS[algorithm], **_ENSEMBLES[ensemble]}
    if task == "regression":
        defaults["criterion"] = "squared_error"
    if chosen.get("max_leaves") is not None:
        defaults |= {"order": "best", "max_depth": None}
    return defaults


def _check_task(settings: Settings, task: Task) -> None:
    squared = settings.criterion == "squared_error"
    if settings.ensemble == "gradient" and (settings.algorithm == "c45" or not squared):
        culprit = "algorithm=c45" if settings.algorithm == "c45" else f"criterion={settings.criterion}"
        raise SettingError(f"ensemble=gradient fits its trees to residuals, so it cannot use {culprit}.")
    if task == "classification":
        if squared and settings.ensemble != "gradient":
            raise SettingError("criterion=squared_error needs a numeric target, but this one holds classes.")
        return
    for name, needs_classes in (
        ("algorithm", settings.algorithm == "c45"),
        ("criterion", not squared),
        ("prune", settings.prune in ("pessimistic", "penalty")),
        ("ensemble", settings.ensemble == "adaboost"),
    ):
        if needs_classes:
            raise SettingError(
                f"{name}={getattr(settings, name)} needs classes, but the target is a number. "
                "Choose another, or set task=classification."
            )


def _check_combination(settings: Settings, chosen: Mapping[str, Any]) -> None:
    if settings.algorithm == "c45":
        for name, own in {**_C45_RULES, "log_base": "2"}.items():
            if chosen.get(name, own) != own:
                raise SettingError(
                    f"algorithm=c45 keeps its own {name} ({own}), so {name}={chosen[name]} cannot apply. "
                    "Use id3 or cart to change it."
                )
    if settings.max_leaves is not None and settings.order != "best":
        raise SettingError(f"max_leaves makes the best splits first, so order={settings.order} cannot apply.")
    for name, (other, values) in APPLIES_WITH.items():
        # Spelling out a value that changes nothing, such as prune=none, is harmless.
        idle = chosen.get(name) in (None, (), "none") or (name == "log_base" and chosen[name] == "2")
        if not idle and getattr(settings, other) not in values:
            raise SettingError(
                f"{name} applies only with {other}={' or '.join(values)}, "
                f"but {other} is {getattr(settings, other)}."
            )
