"""Which cells are missing, and which spellings are one label."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Set

from treestep.app.tables.phrases import quote, quotes

_MISSING = {"", "?", "NA", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "NaT", "\\N"}
_MISSING_IN_ANY_CASE = re.compile(
    r"n/a|n\.a\.?|#(?:n/a|nv|div/0!|value!|wert!|ref!|name\?|num!|null!|spill!|calc!|error!)|err:\d{3}",
    re.IGNORECASE,
)
# Among numbers these can only mean "no value". Among categories they are categories.
_NO_NUMBER = {"-", "--", "–", "—", ".", "..", "na", "nan", "none", "null", "missing", "unknown"}

_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_SHORT_WORDS = {"no", "ja", "si", "sí", "ok", "up", "on", "да", "hi", "lo"}
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"}, {"j", "n"})
# AaBb and Aaa: letters in pairs, or one letter throughout.
_GENOTYPE = re.compile(r"(?:(\w)\1+ ?)+")


def is_missing(text: str) -> bool:
    return text in _MISSING or _MISSING_IN_ANY_CASE.fullmatch(text) is not None


def is_no_number(text: str) -> bool:
    return is_missing(text) or text.lower() in _NO_NUMBER


def plain_spelling(label: str) -> str:
    """Without capitals, full-width letters or a full stop at the end."""
    folded = (label if label.isascii() else label.translate(_NARROW)).casefold()
    return folded[:-1] if folded[-2:-1].isalpha() and folded.endswith(".") else folded


def unify(counts: Mapping[str, int], column: str) -> tuple[dict[str, str], list[str]]:
    """The label that each other spelling stands for, given how often each occurs; and notes on that."""
    groups = defaultdict(list)
    for label in counts:
        groups[plain_spelling(label)].append(label)
    if len(groups) == len(counts):
        return {}, []
    styles = Counter[tuple[bool, bool]]()
    for label, count in counts.items():
        styles[_style(label)] += count
    same, merged, apart = dict[str, str](), [], []
    for key, spellings in groups.items():
        if len(spellings) == 1:
            continue
        if is_code(key, groups.keys()):
            apart.append(spellings)
            continue
        # Row order plays no part in which spelling is kept.
        spellings.sort(
            key=lambda label: (counts[label], label.casefold() == key, styles[_style(label)], label),
            reverse=True,
        )
        same.update(dict.fromkeys(spellings[1:], spellings[0]))
        merged.append(f"{quotes(spellings[1:])} as {quote(spellings[0])}")
    notes = []
    if merged:
        more = f"; and {len(merged) - 3:,} more" if len(merged) > 3 else ""
        notes.append(f"In {quote(column)}, spellings were evened out: {'; '.join(merged[:3])}{more}.")
    if apart:
        notes.append(f"In {quote(column)}, {quotes(apart[0])} look like codes, so they were kept apart.")
    return same, notes


def _style(label: str) -> tuple[bool, bool]:
    return label.islower(), label.isupper()


def is_code(key: str, keys: Set[str]) -> bool:
    """Whether capitals may tell labels apart. `key` and the column's `keys` are plain spellings."""
    if keys in _INITIALS:
        return False
    letters = sum(character.isalpha() for character in key)
    return (letters <= 2 and key not in _SHORT_WORDS) or _GENOTYPE.fullmatch(key) is not None
