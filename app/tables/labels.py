"""Which cells are missing, and which spellings are one label."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from string import ascii_lowercase

from treestep.app.tables.phrases import quote, quotes

_MISSING = {"", "?", "NA", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "NaT", "\\N"}
_MISSING_IN_ANY_CASE = re.compile(
    r"\?+|n/a|n\.a\.?|#(?:n/a|nv|div/0!|value!|wert!|ref!|name\?|num!|null!|spill!|calc!|error!)|err:\d{3}",
    re.IGNORECASE,
)
# Missing among numbers, though their author may have meant 0.
MAYBE_ZERO = {"none", "absent", "abs"}
# Among numbers these can only mean "no value". Among categories they are categories.
_NO_NUMBER = {"-", "--", "–", "—", ".", "..", "na", "nan", "null", "missing", "unknown", *MAYBE_ZERO}

_PLAIN = str.maketrans(
    {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("‐‑–—−", "-")
    | {"≤": "<=", "≥": ">=", "’": "'"}
)
# Part-time and part time; <= 30 and <=30. The space in 1 2 and the dash in A-1 stay.
_JOINTS = re.compile(r"(?<=[^\W\d_]{2})[-_ ](?=[^\W\d_]{2})| (?=[^\w ])|(?<=[^\w ]) ")
_TICKS = {"x", "✓", "✔", "☑", "✅", "√"}
_YES = {"yes", "y", "true", "t", "1", "ja", "j", "sí", "si", "oui", *(_TICKS - {"x"})}
_NO = {"no", "n", "false", "f", "0", "nein", "non", "✗", "✘", "❌"}
# The label of an empty cell among ticks.
UNTICKED = "(blank)"
_SHORT_WORDS = {"no", "ja", "si", "sí", "ok", "up", "on", "да", "hi", "lo"}
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"}, {"j", "n"}, {"p", "f"})
# AaBb and Aaa: letters in pairs, or one letter throughout.
_GENOTYPE = re.compile(r"(?:(\w)\1+ ?)+")


def is_missing(text: str) -> bool:
    return text in _MISSING or _MISSING_IN_ANY_CASE.fullmatch(text) is not None


def is_no_number(text: str) -> bool:
    return is_missing(text) or text.lower() in _NO_NUMBER


def plain_spelling(label: str) -> str:
    """Without capitals, full-width letters, a closing full stop, or a choice of dash and spacing."""
    folded = (label if label.isascii() else label.translate(_PLAIN)).casefold()
    folded = folded if folded.isalnum() else _JOINTS.sub("", folded)
    return folded[:-1] if folded[-2:-1].isalpha() and folded.endswith(".") else folded


def meanings(labels: Iterable[str]) -> dict[str, str]:
    """For each of a column's labels, a text that all its spellings share."""
    plain = {label: plain_spelling(label) for label in labels}
    keys = set(plain.values())
    if are_yes_and_no(keys):
        return {label: "yes" if key in _YES else "no" for label, key in plain.items()}
    words = _words_of_initials(plain)
    if not words and len(keys) == len(plain):
        return plain
    return {label: words.get(key) or (label if _is_code(key, keys) else key) for label, key in plain.items()}


def other_spellings(labels: Sequence[str]) -> dict[str, str]:
    """In small letters, what stands for each label: itself in any case, its initial, or an empty cell."""
    keys = meanings([*labels, *map(str.swapcase, labels)])
    found = {label.casefold(): label for label in labels if keys[label] == keys[label.swapcase()]}
    for letter in sorted({text[0] for text in found if text}.intersection(ascii_lowercase)):
        keys = meanings([*labels, letter])
        found.update((letter, label) for label in labels if keys[label] == keys[letter])
    return found | ({"": UNTICKED} if UNTICKED in labels else {})


def are_yes_and_no(keys: Set[str]) -> bool:
    """Whether plain spellings all say yes or no. Letters and digits alone may be codes."""
    return keys <= _YES | _NO and any(len(key) > 1 or not key.isalnum() for key in keys)


def _words_of_initials(plain: Mapping[str, str]) -> dict[str, str]:
    """H beside High and Low stands for High. A beside Absent does not, if there are also B and C."""
    keys = set(plain.values())
    letters = {key for key in keys if len(key) == 1 and key.isalpha()}
    if not letters:
        return {}
    begun = defaultdict(list)
    # SSW is no word, and S is another wind.
    for key in {key for label, key in plain.items() if len(label) > 3 or not label.isupper()}:
        if len(key) > 1 and not _is_code(key, keys):
            begun[key[0]].append(key)
    words = {letter: begun[letter][0] for letter in letters if len(begun[letter]) == 1}
    if {key[0] for key in keys} in _INITIALS:
        return {letter: letter for letter in letters} | words
    return words if len(words) == len(letters) else {}


def unify(counts: Mapping[str, int], column: str) -> tuple[dict[str, str], list[str]]:
    """The label that each other spelling stands for, given how often each occurs; and notes on that."""
    keys = meanings(counts)
    if len(set(map(str.casefold, keys.values()))) == len(counts):
        return {}, []
    groups, by_letters = defaultdict(list), defaultdict(list)
    for label, key in keys.items():
        groups[key].append(label)
    styles = Counter[tuple[bool, bool]]()
    for label, count in counts.items():
        styles[_style(label)] += count
    same, merged = dict[str, str](), []
    for key, spellings in groups.items():
        by_letters[key.casefold()].append(spellings[0])
        if len(spellings) == 1:
            continue
        # A word comes before its initial. Row order plays no part in which spelling is kept.
        spellings.sort(
            key=lambda label: (
                len(label) > 1,
                counts[label],
                *_plainness(label),
                styles[_style(label)],
                label,
            ),
            reverse=True,
        )
        same.update(dict.fromkeys(spellings[1:], spellings[0]))
        merged.append(f"{quotes(spellings[1:])} as {quote(spellings[0])}")
    notes = []
    if merged:
        more = f"; and {len(merged) - 3:,} more" if len(merged) > 3 else ""
        notes.append(f"In {quote(column)}, spellings were evened out: {'; '.join(merged[:3])}{more}.")
    if apart := next((codes for codes in by_letters.values() if len(codes) > 1), None):
        notes.append(f"In {quote(column)}, {quotes(apart)} look like codes, so they were kept apart.")
    return same, notes


def are_ticks(labels: Iterable[str]) -> bool:
    """Whether a column is marked where something holds, and so left empty where it does not."""
    keys = set(map(plain_spelling, islice(labels, len(_YES))))
    return bool(keys) and keys <= _TICKS


def _plainness(label: str) -> tuple[bool, bool]:
    return not label.endswith("."), label.isascii()


def _style(label: str) -> tuple[bool, bool]:
    return label.islower(), label.isupper()


def _is_code(key: str, keys: Set[str]) -> bool:
    """Whether capitals may tell labels apart. `key` and the column's `keys` are plain spellings."""
    letters = sum(map(str.isalpha, key))
    short = 0 < letters <= 2 and key not in _SHORT_WORDS
    return (short or (_GENOTYPE.fullmatch(key) is not None and letters > 0)) and not keys <= {
        *_TICKS,
        UNTICKED,
    }
