"""A seed's exercise: a table with the property asked for, read and grown just as its CSV file will be."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np

from treestep.app.core.progress import report
from treestep.app.practice.properties import PROPERTIES, Property, identifier_misleads
from treestep.app.practice.random_tables import PARTS, RandomTable, random_tables
from treestep.app.practice.themes import THEMES, Theme
from treestep.app.tables import READING, Reading, ReadTable, read_table, write_csv
from treestep.engine import Column, InputError, Option, Part, Table, Trace, grow_table

MOST_VARIANTS = 100
OPTIONS = {
    "seed": Option("Chooses the story and the rows.", "whole", most=2**32 - 1),
    "property": Option("What the table is to show.", choices=tuple(PROPERTIES)),
    "variants": Option("How many different tables: one for each student.", "whole", (), 1, MOST_VARIANTS),
}
_MOST_BATCHES = 2000
_PRUNED = {"parts": PARTS, "prune": "reduced_error"}


@dataclass(frozen=True)
class Exercise:
    seed: int
    kind: str
    # From 1.
    variant: int
    theme: Theme
    csv: str

    @property
    def wanted(self) -> Property:
        return PROPERTIES[self.kind]

    @property
    def settings(self) -> dict[str, str]:
        """What the table needs, beyond the defaults, to give the tree in the key."""
        return _PRUNED if self.wanted.held_out else {}

    @cached_property
    def source(self) -> ReadTable:
        reading = Reading.parse({name: value for name, value in self.settings.items() if name in READING})
        return read_table(self.csv.encode(), self.theme.title, reading)

    @cached_property
    def trace(self) -> Trace:
        return grow_table(self.source.table, _growing_settings(self.wanted))

    def with_identifier(self, criterion: str) -> Trace:
        """The root's split, with the identifier among the columns."""
        reading = replace(self.source.reading, categorical=(self.theme.identifier[0],))
        table = read_table(self.csv.encode(), self.theme.title, reading).table
        return grow_table(table, {"criterion": criterion, "max_depth": 1})

    @cached_property
    def new_row(self) -> list[Column]:
        """A row to predict, which the table does not hold, made of values that it does."""
        features = self.source.table.features
        rows = set(zip(*(column.values.tolist() for column in features), strict=True))
        grid = np.meshgrid(*(np.unique(column.values) for column in features))
        every = [tuple(row) for row in np.stack(grid, axis=-1).reshape(-1, len(features)).tolist()]
        unseen = [row for row in every if row not in rows] or every
        row = unseen[crc32(self.csv.encode()) % len(unseen)]
        return [replace(c, values=np.array([value])) for c, value in zip(features, row, strict=True)]

    def has_property(self) -> bool:
        if not self.wanted.holds(self.trace):
            return False
        return not self.wanted.has_identifier or identifier_misleads(
            self.with_identifier("entropy"), self.with_identifier("gain_ratio"), self.trace
        )


def _growing_settings(wanted: Property) -> dict[str, str]:
    return {"prune": _PRUNED["prune"]} if wanted.held_out else {}


def _parts(wanted: Property) -> list[Part]:
    return [Part.TRAIN] * wanted.rows + [Part.VALIDATION] * wanted.held_out + [Part.TEST] * wanted.held_out


def _table(drawn: RandomTable, theme: Theme, wanted: Property) -> Table:
    """The table without going through CSV, which is much quicker for a first check."""
    *features, target = (
        Column(name, np.array(labels, dtype=np.float64)[codes])
        if name == theme.numeric.name
        else Column(name, codes.astype(np.float64), labels)
        for (name, labels), codes in zip(drawn.labels.items(), drawn.codes.T, strict=True)
    )
    return Table(tuple(features), target, parts=np.array(_parts(wanted), dtype=np.int8))


def _csv(drawn: RandomTable, theme: Theme, wanted: Property) -> str:
    columns = {
        name: [labels[code] for code in codes]
        for (name, labels), codes in zip(drawn.labels.items(), drawn.codes.T.tolist(), strict=True)
    }
    if wanted.has_identifier:
        name, letter = theme.identifier
        columns = {name: [f"{letter}{row + 1:02}" for row in range(wanted.rows)], **columns}
    if wanted.held_out:
        columns = {PARTS: [part.name.lower() for part in _parts(wanted)], **columns}
    return write_csv([list(columns), *zip(*columns.values(), strict=True)])


@lru_cache(maxsize=256)
def exercise(seed: int, kind: str, variant: int = 1) -> Exercise:
    """A seed's variants share a story and a size, so that nobody's is harder to read."""
    theme, wanted = THEMES[seed % len(THEMES)], PROPERTIES[kind]
    # RandomState's streams are frozen, so a seed gives the same table under every version of NumPy.
    random = np.random.RandomState([seed, crc32(kind.encode()), variant])
    for drawn in random_tables(theme, wanted, random, _MOST_BATCHES):
        if wanted.holds(grow_table(_table(drawn, theme, wanted), _growing_settings(wanted))):
            made = Exercise(seed, kind, variant, theme, _csv(drawn, theme, wanted))
            if made.has_property():
                return made
    raise InputError(f"Seed {seed} gives no table with that property. Try another seed.", setting="seed")


def exercise_variants(seed: int, kind: str, variants: int) -> list[Exercise]:
    made = []
    for variant in range(1, variants + 1):
        report("Drawing the tables", variant / variants)
        made.append(exercise(seed, kind, variant))
    return made
