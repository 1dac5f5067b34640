"""Long class names and long sentences, made short enough for their places."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from treestep.app.explain.text import LONGEST_SENTENCE, Rich, plain

_LONGEST_NAME = 16
_WORD_START = re.compile(r"(?<=[\s_/-])(?=[^\s_/-])")
_GAP = re.compile(r"[\s_/,;:-]*\0+")


def _partings(names: Sequence[list[str]]) -> list[set[int]]:
    """For each name, the words at which it parts from others that have been like it so far."""
    kept: list[set[int]] = [set() for _ in names]
    alike = [(list(range(len(names))), 0)]
    while alike:
        group, at = alike.pop()
        by_word = defaultdict(list)
        for name in group:
            by_word["".join(names[name][at : at + 1])].append(name)
        if len(by_word) > 1:
            for name in group:
                kept[name].add(min(at, len(names[name]) - 1))
        alike += [(same, at + 1) for word, same in by_word.items() if word and len(same) > 1]
    return kept


@lru_cache(maxsize=32)
def brief_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """The words that tell long names apart: "Adelie…" for "Adelie Penguin (Pygoscelis adeliae)"."""
    words = [_WORD_START.split(name) for name in names]
    brief = tuple(
        _GAP.sub("…", "".join(word if at in kept else "\0" for at, word in enumerate(own)))
        if kept and len(name) > _LONGEST_NAME
        else name
        for name, own, kept in zip(names, words, _partings(words), strict=True)
    )
    return brief if len(set(brief)) == len(names) else names


def within_limit(text: Rich, classes: Sequence[str]) -> Rich:
    """A sentence that is too long calls the classes by their brief names."""
    if len(plain(text)) <= LONGEST_SENTENCE or not classes:
        return text
    briefs = dict(zip(classes, brief_names(tuple(classes)), strict=True))
    named = re.compile("|".join(map(re.escape, sorted(classes, key=len, reverse=True))))
    return [named.sub(lambda found: briefs[found[0]], run).replace("….", "…") for run in text]
