"""The finished tree as a Python file that needs only the standard library."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from treestep.app.core.numbers import count
from treestep.app.core.terminal import printable
from treestep.app.explain import names, phrases
from treestep.app.export import python_helpers as helpers
from treestep.app.export.python_source import excerpt
from treestep.app.tables import OTHER_MARK, ReadTable, Style, other_spellings, plain_spelling
from treestep.engine import MISSING, Column, Node, Question, Trace

# Python refuses 100 levels of indentation, and a long chain of elifs. A tree past either bound here is
# written with early returns and its largest branch last, which nests no deeper than log₂ of its size.
_MOST_NESTED, _MOST_ELIFS = 12, 40
_INDENT = "    "

_DOCSTRING = '''\
"""A decision tree, written out by treestep.

Call predict(row) with a dict, or a pandas row, that has a value for each column that the tree asks about.
A value may be written as in the table. None, NaN and empty text stand for a missing value.
"""'''


class _Case(NamedTuple):
    """One of a node's outcomes. They exclude one another and leave nothing out, so any may be the `else`."""

    test: str
    # None where the row ends at the node itself, having no branch there.
    child: int | None
    comment: str = ""


def tree_python(trace: Trace, source: ReadTable | None = None) -> str:
    """`source` is the file that the tree grew on, which says how each column is written."""
    styles = {role.typed.column.name: role.typed.style for role in source.roles} if source else {}
    writer = _Writer(trace, styles)
    imports, copied = excerpt(helpers.USES[kind] for kind in writer.kinds)
    sections = ["\n".join(writer.function()), *writer.helpers(), *writer.tables()]
    if not copied:
        return "\n\n\n".join([_DOCSTRING, *sections]) + "\n"
    # The copied code's annotations would otherwise need Python 3.10.
    opening = f"{_DOCSTRING}\n\nfrom __future__ import annotations\n\n{imports}"
    return "\n\n\n".join([opening, *sections, f"{helpers.COPIED_COMMENT}\n\n{copied}"]) + "\n"


class _Writer:
    def __init__(self, trace: Trace, styles: Mapping[str, Style]) -> None:
        self.trace, self.tree = trace, trace.tree
        used = sorted({self._question(node).column for node in self.tree.children})
        self.columns = {at: trace.table.features[at] for at in used}
        self.kinds = set(map(_kind, self.columns.values()))
        self.styles = {c.name: styles.get(c.name, Style(".", "guess")) for c in self.columns.values()}
        self.variables = dict(zip(used, _identifiers([c.name for c in self.columns.values()]), strict=True))
        self.shares_rows = trace.algorithm.shares_missing and bool(used)
        widest = max(map(len, self.tree.children.values()), default=0)
        self.nests = trace.summary.depth <= _MOST_NESTED and widest <= _MOST_ELIFS
        self.sizes: dict[int | None, int] = {}
        for node in self.tree.bottom_up():
            self.sizes[node] = sum(self.sizes.get(child, 1) for child in self.tree.children[node])

    def _question(self, node: int) -> Question:
        split = self.trace.nodes[node].split
        assert split is not None
        return split.question

    def function(self) -> Iterator[str]:
        yield "def predict(row):"
        yield f"{_INDENT}# Predicts {printable(self.trace.table.target.name)}."
        for at, column in self.columns.items():
            yield f"{_INDENT}{self.variables[at]} = {_reader_call(column, self.styles[column.name])}"
        if self.shares_rows:
            yield f"{_INDENT}values = [{', '.join(self.variables.values())}]"
            yield f"{_INDENT}if None in values:"
            yield f"{_INDENT * 2}return vote(values)"
        yield from self._branch(self.tree.root, 1)

    def _branch(self, node: int, level: int) -> Iterator[str]:
        indent = _INDENT * level
        while node in self.tree.children:
            cases = self._cases(node)
            if not self.nests:
                cases.sort(key=lambda case: self.sizes.get(case.child, 1))
            for at, case in enumerate(cases[:-1]):
                yield f"{indent}{'elif' if at and self.nests else 'if'} {case.test}:{_comment(case.comment)}"
                yield from self._case_body(node, case, level + 1)
            if self.nests:
                yield f"{indent}else:{_comment(cases[-1].comment)}"
            if self.nests or cases[-1].child is None:
                yield from self._case_body(node, cases[-1], level + self.nests)
                return
            node = cases[-1].child
        yield indent + self._return(self.trace.nodes[node])

    def _case_body(self, node: int, case: _Case, level: int) -> Iterator[str]:
        if case.child is None:
            yield _INDENT * level + self._return(self.trace.nodes[node])
        else:
            yield from self._branch(case.child, level)

    def _return(self, node: Node) -> str:
        contents = phrases.class_counts(self.trace.classes, node.counts) or count(node.samples, "row")
        prediction = node.prediction if isinstance(node.prediction, str) else float(node.prediction)
        return f"return {prediction!r}{_comment(contents)}"

    def _cases(self, node: int) -> list[_Case]:
        question, children = self._question(node), self.tree.children[node]
        column, name = self.columns[question.column], self.variables[question.column]
        if question.kind == "missing":
            return [_Case(f"{name} is not None", children[0]), _Case(f"{name} is None", children[1])]
        if question.bound is not None:
            missing = question.missing
            if missing is None:
                missing = self.trace.larger_child(self.trace.nodes[node])
            guards = [f"{name} is None or " if at == missing else f"{name} is not None and " for at in (0, 1)]
            return [
                _Case(
                    f"{'' if self.shares_rows else guards[side]}{name} {sign} {float(question.bound)!r}",
                    children[side],
                    names.edge(column, question, side)
                    if column.dates or question.bound != question.threshold
                    else "",
                )
                for side, sign in enumerate(("<=", ">"))
            ]
        groups = [_labels(column, group) for group in question.groups if group]
        pairs = zip(groups, children, strict=False)
        cases = [_Case(_membership_test(name, group), child) for group, child in pairs]
        rest = f"{name} not in {[label for group in groups for label in group]!r}"
        other = None if question.groups[-1] else children[-1]
        return [*cases, _Case(rest, other, "a value that no training row had here")]

    def helpers(self) -> Iterator[str]:
        yield from (text for kind, text in helpers.READERS.items() if kind in self.kinds)
        if self.kinds - {"category"}:
            yield helpers.UNREADABLE
        if self.shares_rows:
            yield helpers.VOTE

    def tables(self) -> Iterator[str]:
        if labels := {c.name: list(c.categories) for c in self.columns.values() if c.categories is not None}:
            yield _dictionary("CATEGORIES", labels)
            spellings = {name: _spellings(known, self.styles[name]) for name, known in labels.items()}
            yield f"{helpers.SPELLINGS_COMMENT}\n{_dictionary('SPELLINGS', spellings)}"
        if self.shares_rows:
            yield f"CLASSES = {list(self.trace.classes)!r}\nROOT = {self.tree.root}"
            records = {node: self._record(node) for node in self.tree.nodes()}
            yield f"{helpers.NODES_COMMENT}\n{_dictionary('NODES', records)}"

    def _record(self, at: int) -> tuple[object, ...]:
        node = self.trace.nodes[at]
        ending = (node.prediction, self.trace.class_shares(at).tolist())
        if at not in self.tree.children:
            return (*ending, None, None, [])
        question = self._question(at)
        column = self.columns[question.column]
        groups = [_labels(column, group) for group in question.groups]
        shares = (float(self.trace.nodes[child].samples / (node.samples or 1)) for child in node.children)
        test = groups if question.threshold is None else float(question.threshold)
        position = list(self.columns).index(question.column)
        return (*ending, position, test, list(zip(self.tree.children[at], shares, strict=True)))


def _dictionary(name: str, items: Mapping[Any, object]) -> str:
    lines = (f"{_INDENT}{key!r}: {value!r}," for key, value in items.items())
    return "\n".join([f"{name} = {{", *lines, "}"])


def _kind(column: Column) -> str:
    return "category" if column.categories is not None else "days" if column.dates else "number"


def _reader_call(column: Column, style: Style) -> str:
    """The call that reads a column, with the options that differ from the reader's defaults."""
    kind, options = _kind(column), dict[str, object]()
    if kind == "number":
        marks = style.mark if style.basis == "chosen" else style.mark + OTHER_MARK[style.mark]
        given = {"marks": (marks, ".,"), "unit": (style.unit or "", ""), "scale": (style.scale or 1, 1)}
        options = {name: value for name, (value, default) in given.items() if value != default}
    elif kind == "days" and style.order != "auto":
        options = {"order": style.order}
    arguments = ["row", repr(column.name), *(f"{name}={value!r}" for name, value in options.items())]
    return f"{kind}({', '.join(arguments)})"


def _spellings(known: list[str], style: Style) -> dict[str, str]:
    """Other spellings of the labels: those found in the table, and those accepted in any row."""
    own = {text: label for text, label in (style.labels or {}).items() if label in known and text != label}
    return {plain_spelling(text): label for text, label in own.items()} | other_spellings(known)


def _labels(column: Column, codes: tuple[int, ...]) -> list[str | None]:
    return [None if code == MISSING else (column.categories or ())[code] for code in codes]


def _membership_test(name: str, labels: list[str | None]) -> str:
    if len(labels) > 1:
        return f"{name} in {labels!r}"
    return f"{name} is None" if labels[0] is None else f"{name} == {labels[0]!r}"


def _comment(text: str) -> str:
    return f"  # {printable(text)}" if text else ""


def _identifiers(columns: list[str]) -> Iterator[str]:
    """A variable for each column: as near its name as Python allows, and never the same twice."""
    taken = {*keyword.kwlist, *dir(builtins), *helpers.READERS, "row", "values", "vote"}
    for column in columns:
        # Python reads identifiers in this form, so two spellings of one would be the same variable.
        normalized = unicodedata.normalize("NFKC", column)
        letters = "".join(c if f"_{c}".isidentifier() and c.isprintable() else " " for c in normalized)
        stem = re.sub(r"[ _]+", "_", letters[:40]).strip("_")
        name = stem = stem if stem.isidentifier() else f"column_{stem}".rstrip("_")
        copy = 1
        while name in taken:
            copy += 1
            name = f"{stem}_{copy}"
        taken.add(name)
        yield name
