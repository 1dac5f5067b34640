"""A cell's text: tidying it, whether it is missing, and which spellings are one label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@＝＋－＠].", re.DOTALL)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\u200e\u200f"))

# The markers that programs write, then those that people and spreadsheets do, in any letter case.
MISSING_MARKS = re.compile(
    r"|NA|NaN|nan|NAN|NULL|null|<NA>|NaT|\\N|(?i:\?+|n/a|n\.a\.?|err:\d{3}"
    r"|#(?:n/a|nv|div/0!|value!|wert!|ref!|name\?|num!|null!|spill!|calc!|error!))"
)
# Missing among numbers, though their author may have meant 0.
MAYBE_ZERO = {"none", "absent", "abs"}
# Among numbers these can only mean "no value". Among categories they are categories.
_NO_NUMBER = {"-", "--", "---", "–", "—", ".", "..", "na", "nan", "null", "missing", "unknown", *MAYBE_ZERO}

LOOK_ALIKES = dict.fromkeys("‐–—−", "-") | {"≤": "<=", "≥": ">=", "’": "'"}
_PLAIN = str.maketrans(LOOK_ALIKES) | {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
# Part-time and part time; <= 30 and <=30; Yes. and Yes. The space in 1 2 and the dash in A-1 stay.
TRIMMINGS = re.compile(r"(?<=[^\W\d_]{2})[-_ ](?=[^\W\d_]{2})| (?=[^\w ])|(?<=[^\w ]) |(?<=[^\W\d_])\.$")
_CHECKS = "✓ ✔ ☑ ✅ √"
_TICKS = {"x", *_CHECKS.split()}
# Known scales, with the spellings of each level. Only here does an initial stand for a word: R is not Rust.
_SCALES = [
    {spelling: level.split()[0] for level in scale for spelling in level.split()}
    for scale in (
        (f"yes y true t 1 {_CHECKS}", "no n false f 0 ✗ ✘ ❌", "maybe"),
        ("ja j", "nein n"),
        ("sí si", "no"),
        ("male m", "female f"),
        ("pass p", "fail f"),
        ("present p", "absent a"),
        ("high h", "medium m", "low l"),
        ("small s", "medium m", "large l"),
    )
]
# The label of an empty cell among ticks.
UNTICKED = "(blank)"
_SHORT_WORDS = {"no", "ja", "si", "sí", "ok", "up", "on", "да", "hi", "lo"}
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"}, {"j", "n"}, {"p", "f"})
_DECIMAL = re.compile(r"-?\d+[.,]\d+")
# AaBb and Aaa: letters in pairs, or one letter throughout.
_GENOTYPE = re.compile(r"(?:(\w)\1+ ?)+")


def tidy(text: str) -> str:
    """One Unicode form, single spaces, and no apostrophe that only guards a formula."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
        # A word processor curls the quotes around a cell.
        text = re.sub(r"^“([^“”]*)”$|^‘([^‘’]*)’$", r"\1\2", text)
    text = " ".join(text.split())
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def fold(text: str) -> str:
    return tidy(text).casefold()


def is_missing(text: str) -> bool:
    return MISSING_MARKS.fullmatch(text) is not None


def is_no_number(text: str) -> bool:
    return is_missing(text) or text.lower() in _NO_NUMBER


def plain_spelling(label: str) -> str:
    """Without capitals, full-width letters, a closing full stop, or a choice of dash and spacing."""
    folded = (label if label.isascii() else label.translate(_PLAIN)).casefold()
    return folded if folded.isalnum() else TRIMMINGS.sub("", folded)


def _label_keys(labels: Iterable[str]) -> dict[str, str]:
    """A key for each label. Labels with the same key are spellings of one label."""
    plain = {label: plain_spelling(label) for label in labels}
    keys = set(plain.values())
    if scale := scale_of(keys):
        return {label: scale[key] for label, key in plain.items()}
    if len(keys) == len(plain):
        return plain
    return {label: label if _is_code(key, keys) else key for label, key in plain.items()}


def other_spellings(labels: Sequence[str]) -> dict[str, str]:
    """The label that each plain spelling stands for, to match rows that come later. Codes match exactly."""
    plain = {plain_spelling(label): label for label in reversed(labels)}
    keys = set(plain)
    found = {key: label for key, label in plain.items() if not _is_code(key, keys)}
    for scale in (scale for scale in _SCALES if keys <= scale.keys()):
        levels = {scale[key]: label for key, label in plain.items()}
        for key, level in scale.items():
            if level in levels and scale_of({*keys, key}) is scale:
                found.setdefault(key, levels[level])
    return found | ({"": UNTICKED} if UNTICKED in labels else {})


def scale_of(keys: Set[str]) -> dict[str, str] | None:
    """The scale that has all these plain spellings, on two or more levels, unless they may be mere codes."""
    for scale in _SCALES:
        if keys <= scale.keys() and len({scale[key] for key in keys}) > 1:
            return scale if any(len(key) > 1 or not key.isalnum() for key in keys) else None
    return None


def merge_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """The label that each other spelling stands for, given how often each occurs."""
    keys = _label_keys(counts)
    if len(set(keys.values())) == len(counts):
        return {}
    cases = Counter[tuple[bool, bool]]()
    for label, count in counts.items():
        cases[_letter_case(label)] += count

    def rank(label: str) -> tuple[object, ...]:
        """The highest is kept: a word before its initial, then the commonest. Row order plays no part."""
        plain = (not label.endswith("."), label.isascii())
        return len(label) > 1, counts[label], plain, cases[_letter_case(label)], label

    kept = {keys[label]: label for label in sorted(counts, key=rank)}
    return {label: kept[key] for label, key in keys.items() if kept[key] != label}


def match_labels(cells: Sequence[str], known: Sequence[str]) -> list[str]:
    """Each cell as the known labels spell it, whatever the other cells hold. A missing one is empty."""
    exact, spellings = set(known), other_spellings(known)
    numbers = {_plain_number(label): label for label in reversed(known)}

    def label_of(text: str) -> str:
        if text in exact:
            return text
        if text and is_missing(text):
            return ""
        return spellings.get(plain_spelling(text)) or numbers.get(_plain_number(text), text)

    return list(map(label_of, cells))


def _plain_number(label: str) -> str:
    """1 and 1.0 are one label, and so are 2,5 and 2.5; but not 7 and 007, nor 1.1 and 1.10."""
    return re.sub(r"\.00?$", "", label.replace(",", ".")) if _DECIMAL.fullmatch(label) else label


def are_ticks(labels: Iterable[str]) -> bool:
    """Whether the labels are only ticks, so that an empty cell means no rather than missing."""
    keys = set(map(plain_spelling, islice(labels, len(_TICKS))))
    # Beside a check mark, x means no.
    return keys == {"x"} or (bool(keys) and keys <= _TICKS - {"x"})


def _letter_case(label: str) -> tuple[bool, bool]:
    return label.islower(), label.isupper()


def _is_code(key: str, keys: Set[str]) -> bool:
    """Whether capitals may tell labels apart. `key` and the column's `keys` are plain spellings."""
    letters = sum(map(str.isalpha, key))
    short = 0 < letters <= 2 and len(key) <= 3 and key not in _SHORT_WORDS
    genotype = letters > 0 and _GENOTYPE.fullmatch(key) is not None
    return (short or genotype) and keys not in _INITIALS and not keys <= {*_TICKS, UNTICKED}
