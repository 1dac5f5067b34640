"""Rows typed as a list: in brackets, behind bullets or numbers, as name = value, or closed by semicolons."""

import re

# In "- 3,a" the dash is a minus sign.
_BULLET = r"(?:[*•]|-(?! *+[\d.]++,\S)) ++"
_NUMBER = r"[^\W\d]{0,3}(\d{1,6})[.):] ++"
_MARKER = re.compile(rf"^ *(?:{_BULLET}|{_NUMBER})(?=[^,;\t\n]++,)", re.MULTILINE)
_ANGLED = re.compile(r"^ *[<⟨]([^<>\n,]*,[^<>\n]*)(?<![, ])[>⟩],? *$", re.MULTILINE)
_OPENING = r" *(?:\w+ ?[=:] ?)?(?=[(\[{])"
# Several cells in one bracket. (4.25) is an amount owed, and [20, 30) a range.
_GROUP = (
    r"\((?:[^(),]|\([^(),]*\))*+,(?:[^()]|\([^()]*\))*+\)|\[[^\[\]{,]*,[^\[\]]*\]|\{[^{}:,]*,[^{}]*\}"
    # NumPy prints no commas.
    r"|\[ *+[^\[\],{ ]+ [^\[\],]*\]+ *$"
)
_HALF_OPEN = r"\[[^()\[\]]*+\)|\([^()\[\]]*+\]"
_BRACKETED = re.compile(rf"(?!.*(?:[\t|]|{_HALF_OPEN})){_OPENING}[(\[ ]{{0,4}}(?:{_GROUP})(?!;.)")
_BRACKETED_LINE = re.compile(rf"^(?:{_OPENING}.*|[ )\]}};]+)$", re.MULTILINE)
_NEXT_ROW = re.compile(r"(?<=[)\]}]) *+[,;]? *+(?=[(\[{])")
_BEFORE_CLASS = re.compile(r"(?<=[)\]}]) *+(?:[-=]+>|[→:=])?+ *+(?![,;)\]}\n])")
# Quoted text, and a cell's own aside as in Size (cm), are passed over.
_KEPT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|(?<=\w) ?\([^(),\n]*\))""")
_BRACKET = re.compile(r"[()\[\]{}]")
# The name in Sky = Sunny.
_KEY = re.compile(r"(?<![^,\n]) *+([^\W\d][\w ]{0,40}?) ?= *")
# The form is judged on this many characters.
_SAMPLE = 4_000


def plain_rows(text: str) -> str:
    """The text, with its rows as lines of a CSV if it is such a list."""
    if _are_listed(_first_lines(text)):
        text = _MARKER.sub("", _one_line_end(text))
    if _mostly(_ANGLED, _first_lines(text)):
        text = _ANGLED.sub(r"(\1)", _one_line_end(text))
    if _mostly(_BRACKETED, _first_lines(text)):
        text = _BRACKETED_LINE.sub(lambda line: _unbracketed(line[0]), _one_line_end(text))
    lines = _first_lines(text)
    if len(keys := {tuple(_KEY.findall(line)) for line in lines[:20]}) == 1 and len(names := min(keys)) > 1:
        text = ",".join(names) + "\n" + _KEY.sub("", _one_line_end(text))
    closed = [line.rstrip("; ") for line in lines if ";" in line]
    if 2 * len(closed) > len(lines) and all("," in line and ";" not in line for line in closed):
        return "\n".join(line.rstrip("; ") for line in _one_line_end(text).split("\n"))
    return text


def _one_line_end(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _first_lines(text: str) -> list[str]:
    return [line for line in text[:_SAMPLE].splitlines() if line.strip("()[]{}; \t")]


def _mostly(form: re.Pattern[str], lines: list[str]) -> bool:
    return 2 * sum(form.match(line) is not None for line in lines) > len(lines)


def _are_listed(lines: list[str]) -> bool:
    """Whether, below a title and names at most, each line has a bullet or the next number."""
    marks = list(map(_MARKER.match, lines[:30]))
    numbers = [mark[1] for mark in marks if mark]
    counting = numbers == [str(number + 1) for number in range(len(numbers))]
    # In "1. Klasse" and "2. Klasse" the number is the label, and before names it is their rank.
    firsts = [mark.string[mark.end() :].partition(",")[0] for mark in marks if mark]
    different = len(set(firsts))
    values = different > 1 and (different < len(firsts) or not any(text[0].isalpha() for text in firsts))
    return len(numbers) > 2 and all(marks[2:]) and (not any(numbers) or (counting and values))


def _unbracketed(line: str) -> str:
    """(1, 2) → A is the row 1, 2, A. One line may hold several rows."""
    pieces = _KEPT.split(line[match.end() :] if (match := re.match(_OPENING, line)) else line)
    for at in range(0, len(pieces), 2):
        pieces[at] = _BRACKET.sub("", _BEFORE_CLASS.sub(",", _NEXT_ROW.sub("\n", pieces[at])))
    return "".join(pieces).strip().rstrip(",;")
