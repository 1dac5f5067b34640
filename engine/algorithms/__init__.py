# mypy: implicit-reexport
# ruff: noqa: F401
"""The conventions of ID3, CART and C4.5 that no setting changes. The rest are presets, in settings.py."""

from treestep.engine.algorithms import c45
from treestep.engine.algorithms.base import CART, ID3, MOST_VALUES_WITH_EMPTY_BRANCHES, Algorithm, midpoint

# By the value of the setting `algorithm`.
ALGORITHMS: dict[str, Algorithm] = {"id3": ID3(), "cart": CART(), "c45": c45.C45()}
