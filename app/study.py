"""A table with the tree grown on it: what every reply and command starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from treestep.app.cache import Cache
from treestep.app.progress import report
from treestep.app.query import Query
from treestep.app.tables import Reading, ReadTable, open_table, table_bytes, with_test_rows
from treestep.engine import Trace, grow_table

MOST_NODES = 20_000
# Each node keeps a candidate, and a step, for every feature.
MOST_CANDIDATES = 400_000


@dataclass(frozen=True, eq=False)
class Study:
    id: str
    source: ReadTable
    trace: Trace
    # The tree of an ensemble that was asked for, from 1.
    member: int | None = None


def node_limit(features: int) -> int:
    return min(MOST_NODES, MOST_CANDIDATES // max(features, 1))


def grow_study(table_id: str, source: ReadTable, growing: Mapping[str, object]) -> Study:
    report("Growing the tree")
    trace = grow_table(
        source.table,
        growing,
        node_limit=node_limit(len(source.table.features)),
        progress=partial(report, "Growing the tree"),
    )
    return Study(table_id, source, trace)


def _source_bytes(source: ReadTable) -> int:
    """An estimate: each cell is kept as a number and as its text."""
    return 10_000 + 70 * len(source.table) * len(source.names)


def _study_bytes(study: Study) -> int:
    """An estimate, which counts the table too: a study keeps it alive."""
    return _source_bytes(study.source) + 600 * len(study.trace.nodes) + 400 * len(study.trace.steps)


_sources = Cache(64_000_000, _source_bytes)
_studies = Cache(128_000_000, _study_bytes)


def keep_source(table_id: str, reading: Reading, source: ReadTable) -> None:
    """Remember a table that was just read, so that growing on it does not read it again."""
    _sources.put((table_id, reading), source)


def open_source(query: Query) -> ReadTable:
    key = (query.table, query.reading)
    source = _sources.get(key)
    if source is None:
        report("Reading the table")
        source = _sources.put(key, open_table(*key))
    if query.test_table is not None:
        report("Reading the test table")
        source = with_test_rows(source, *table_bytes(query.test_table))
    return source


def open_study(query: Query) -> Study:
    key = replace(query, member=None)
    study = _studies.get(key)
    if study is None:
        study = _studies.put(key, grow_study(query.table, open_source(query), dict(query.growing)))
    # The same object each time, so that a reply may remember what it derives from it.
    return study if query.member is None else replace(study, member=query.member)
