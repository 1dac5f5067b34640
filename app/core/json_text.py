"""Strict JSON at full precision, for replies, the command line and pages."""

import pydantic_core


def to_json(value: object) -> bytes:
    """Takes NumPy arrays, dataclasses and whole-number keys too. NaN and infinity become null."""
    return pydantic_core.to_json(value, inf_nan_mode="null", fallback=lambda array: array.tolist())
