"""Grows decision trees and records every step."""

from treestep.engine.ensembles import Ensemble
from treestep.engine.errors import InputError, LimitError, SettingError
from treestep.engine.growing import grow, grow_model, grow_table
from treestep.engine.trace import Trace

__all__ = [
    "Ensemble",
    "InputError",
    "LimitError",
    "SettingError",
    "Trace",
    "grow",
    "grow_model",
    "grow_table",
]
