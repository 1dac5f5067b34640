"""The OpenAPI description, with the settings written out from their declarations."""

import math
from collections.abc import Mapping
from typing import Any

from treestep.app.examples import EXAMPLES
from treestep.app.query import QUERY
from treestep.app.tables import READING
from treestep.engine import Option

_REFUSAL = {
    "description": "The request cannot be answered.",
    "content": {
        "application/json": {
            "schema": {
                "type": "object",
                "properties": {"detail": {"type": "string"}, "setting": {"type": ["string", "null"]}},
                "required": ["detail", "setting"],
            }
        }
    },
}


def _schema(option: Option) -> dict[str, Any]:
    if option.kind == "text":
        return {"type": "string"}
    if option.kind == "texts":
        return {"type": "array", "items": {"type": "string"}}
    words = {"type": "string", "enum": list(option.choices)}
    if option.kind == "choice":
        return words
    low, high = ("exclusiveMinimum", "exclusiveMaximum") if option.exclusive else ("minimum", "maximum")
    number = {"type": "integer" if option.kind == "whole" else "number", low: option.least}
    if math.isfinite(option.most):
        number[high] = option.most
    return {"anyOf": [number, words]} if option.choices else number


def _parameters(options: Mapping[str, Option]) -> list[dict[str, Any]]:
    return [
        {"name": name, "in": "query", "description": option.help, "schema": _schema(option)}
        for name, option in options.items()
    ]


# The `openapi_extra` of a route that takes a file as its body.
UPLOAD = {
    "parameters": _parameters(READING),
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    },
}


def with_settings(spec: dict[str, Any]) -> dict[str, Any]:
    """Add the settings to each operation that takes a table, and the one shape of a refusal to all."""
    for operations in spec["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            operation["responses"]["4XX"] = _REFUSAL
            declared = {parameter["name"]: parameter for parameter in operation.get("parameters", [])}
            if "table" in declared:
                declared["table"]["schema"]["examples"] = list(EXAMPLES)
                missing = {name: option for name, option in QUERY.items() if name not in declared}
                operation["parameters"] += _parameters(missing)
    for unused in ("HTTPValidationError", "ValidationError"):
        spec.get("components", {}).get("schemas", {}).pop(unused, None)
    return spec
