"""Copies definitions out of treestep's own modules, so that an exported file reads cells by the same code."""

import ast
import inspect
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from typing import NamedTuple


class Definition(NamedTuple):
    module: str
    line: int
    # With the comment above it.
    text: str
    uses: frozenset[str]
    is_block: bool


class Import(NamedTuple):
    module: str
    # Empty where the module itself is imported.
    name: str


@cache
def _top_level(module: str) -> dict[str, Definition | Import]:
    source = inspect.getsource(import_module(module))
    lines = source.split("\n")
    found: dict[str, Definition | Import] = {}
    for node in ast.parse(source).body:
        match node:
            case ast.Import(names=names):
                found |= {alias.name: Import(alias.name, "") for alias in names}
            case ast.ImportFrom(module=str(origin), names=names):
                found |= {alias.name: Import(origin, alias.name) for alias in names}
            case (
                ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign(targets=[ast.Name(id=name)])
            ):
                first = node.lineno - 1
                while lines[first - 1].startswith(("#", "@")):
                    first -= 1
                text = "\n".join(lines[first : node.end_lineno])
                uses = frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
                found[name] = Definition(module, first, text, uses, not isinstance(node, ast.Assign))
    return found


def excerpt(wanted: Iterable[Mapping[str, list[str]]]) -> tuple[str, str]:
    """The import lines and the definitions that give a file these names with the standard library alone."""
    imports: set[Import] = set()
    definitions: set[Definition] = set()
    waiting = [Import(module, name) for uses in wanted for module in uses for name in uses[module]]
    while waiting:
        module, name = each = waiting.pop()
        if module.partition(".")[0] in sys.stdlib_module_names:
            imports.add(each)
        elif isinstance(found := _top_level(module)[name], Import):
            waiting.append(found)
        elif found not in definitions:
            definitions.add(found)
            waiting += [Import(module, used) for used in found.uses if used in _top_level(module)]
    code = ""
    for definition in sorted(definitions, key=lambda found: (found.is_block, found.module, found.line)):
        code += ("\n\n\n" if definition.is_block else "\n") + definition.text
    return _import_lines(imports), code.lstrip()


def _import_lines(imports: set[Import]) -> str:
    lines = sorted(f"import {module}" for module, name in imports if not name)
    for origin in sorted({module for module, name in imports if name}):
        names = sorted(name for module, name in imports if module == origin and name)
        lines.append(f"from {origin} import {', '.join(names)}")
    return "\n".join(lines)
