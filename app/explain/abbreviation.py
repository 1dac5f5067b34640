"""Long class names and long sentences, shortened to fit the page."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from treestep.app.core.text import LONGEST_SENTENCE, Rich, plain

_LONGEST_NAME = 16
_SHORT_OPENING = 12
_WORD_START = re.compile(r"(?<=[\s_/-])(?=[^\s_/-])")
_GAP = re.compile(r"[\s_/,;:-]*\0+")


def _distinguishing_words(names: Sequence[list[str]]) -> list[set[int]]:
    """For each name, the positions of the words where it first differs from names that start the same way."""
    kept: list[set[int]] = [set() for _ in names]
    alike = [(list(range(len(names))), 0)]
    while alike:
        group, at = alike.pop()
        by_word = defaultdict(list)
        for name in group:
            by_word["".join(names[name][at : at + 1]).rstrip(" _/-")].append(name)
        if len(by_word) > 1:
            for name in group:
                kept[name].add(min(at, len(names[name]) - 1))
        if len(group) == 2 and len(by_word[""]) == 1:
            # Beside "Passed", the word to keep of "Passed with distinction" is its last.
            longer = max(group, key=lambda name: len(names[name]))
            kept[longer] = (kept[longer] - {0, at}) | {len(names[longer]) - 1}
        alike += [(same, at + 1) for word, same in by_word.items() if word and len(same) > 1]
    return kept


def _with_opening(words: list[str], kept: set[int]) -> set[int]:
    """A short first word says little alone: "Must resit…" is better than "Must…"."""
    return {0, 1} if kept == {0} and len("".join(words[:2])) <= _SHORT_OPENING else kept


def _shortened(name: str, words: list[str], kept: set[int]) -> str:
    if not kept or len(name) <= _LONGEST_NAME:
        return name
    return _GAP.sub("…", "".join(word if at in kept else "\0" for at, word in enumerate(words)))


@lru_cache(maxsize=32)
def brief_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """The words that tell long names apart: "Adelie…" for "Adelie Penguin (Pygoscelis adeliae)"."""
    words = [_WORD_START.split(name) for name in names]
    kept = map(_with_opening, words, _distinguishing_words(words))
    brief = tuple(map(_shortened, names, words, kept))
    return brief if len(set(brief)) == len(names) else names


def within_limit(text: Rich, classes: Sequence[str]) -> Rich:
    """A sentence that is too long calls the classes by their brief names."""
    if len(plain(text)) <= LONGEST_SENTENCE or not classes:
        return text
    briefs = dict(zip(classes, brief_names(tuple(classes)), strict=True))
    named = re.compile("|".join(map(re.escape, sorted(classes, key=len, reverse=True))))
    return [named.sub(lambda found: briefs[found[0]], run).replace("….", "…") for run in text]
