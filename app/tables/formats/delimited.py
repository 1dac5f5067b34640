"""Text files: their encoding, their separator and their lines. Markdown tables too."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

from treestep.app.tables.formats.orange import is_orange, read_orange
from treestep.app.tables.grid import FileFormat, Grid, Line
from treestep.app.tables.layout.header import compare_line
from treestep.app.tables.layout.rows import lay_out
from treestep.app.tables.limits import MOST_SEPARATORS, check_shape
from treestep.app.tables.quoting import on_lines, quote
from treestep.app.tables.reading import Reading
from treestep.engine import InputError, SettingError

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "gb18030", "big5", "cp949", "mac-roman"),
)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_SAMPLE = 16_000
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*(?:--|:-|-:|\| ?- ?\|))[ \t|:-]+|(?=.*--\+)[ |+-]+")
_EMPHASIS = re.compile(r"^(\*\*|`)(.+)\1$")
_DASHED_CELLS = re.compile(r"[ |]*+(?:-{3,}+[ |]*+)+")
_BOX = str.maketrans("│┃║─━═┌┬┐├┼┤└┴┘╭╮╰╯┏┳┓┡╇┩╞╪╡", "|||---" + "+" * 22)
_GAP = re.compile(r"(?<=\S) {2,}+(?=\S)")
_QUOTED = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]|"")*+"')
_COMMA_IN_NUMBER = re.compile(r"(?<=\d),(?=\d)")
# (0, 1, +) and the like: a bracket that opens before the first comma closes only after it.
_BRACKETED = re.compile(
    r'[^,;|\t"(\[{]*+[(\[{]++[^,()\[\]{}]*+,[^;|\t)\]}]*+[)\]}][^;|\t]*+;?|<[^,<>]+,[^<>]+>'
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# Fed to the CSV reader after the last line. A cell that ends with it has a quote that is never closed.
_END = "\x00"


def _detect_encoding(data: bytes, among: tuple[str, ...]) -> str | None:
    # Imported late: with its models it takes some 75 ms, and the examples do without.
    import chardet

    # It takes a lone CR for a sign of Mac Roman, whatever the letters say.
    data = data.replace(b"\r", b"\n") if "mac-roman" in among else data
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=among, compat_names=False)
    return found["encoding"]


def decode(data: bytes, encoding: str | None, among: tuple[str, ...] = ENCODINGS) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    chosen = encoding or _detect_encoding(data, among)
    try:
        text = data.decode(chosen) if chosen else _END
        text.encode()
    except LookupError:
        raise SettingError(
            f"encoding: {quote(str(chosen))} is not a text encoding. Try utf-8 or cp1252.", setting="encoding"
        ) from None
    except ValueError:
        raise InputError(
            f"The file is not {chosen} text. Set its encoding, or save it as CSV UTF-8.", setting="encoding"
        ) from None
    start = text[:_SAMPLE]
    if chosen is None or len(_CONTROL.findall(start)) > len(start) / 20:
        raise InputError(
            "The file is not a table: it holds binary data, or text in another encoding. "
            "treestep reads CSV and other delimited text, xlsx, xls, ods, ARFF and LaTeX.",
            setting="encoding" if encoding else None,
        )
    return text.replace(_END, "").lstrip("\ufeff").rstrip("\x1a"), chosen


def read_delimited(text: str, encoding: str, reading: Reading) -> Grid:
    _refuse_other_formats(text, reading)
    long_lines: list[int] = []
    lines, form = split_text(text, encoding, reading.separator, find_separator, long_lines)
    top = list(islice(lines, 3))
    if reading.header in ("auto", 1) and is_orange(top):
        return read_orange(top, lines, form)
    grid = lay_out(chain(top, lines), form, reading.header)
    if not long_lines:
        return grid
    note = f"A quoted cell runs over several lines, from {on_lines(long_lines)}. It was read as one cell."
    return replace(grid, notes=(*grid.notes, note))


def split_text(
    text: str, encoding: str, given: str | None, find: Callable[[list[str]], str], long_lines: list[int]
) -> tuple[Iterator[Line], FileFormat]:
    """The lines' cells. Lines in which a quoted cell runs on are added to `long_lines` as they are read."""
    if re.search("^ *│|─[┼┬]─", text[:_SAMPLE], re.MULTILINE):
        text = text.translate(_BOX)
    sample = re.split(r"\r\n?|\n", text[:_SAMPLE])
    if given in (None, "|", "bar") and any(map(_MARKDOWN_RULE.fullmatch, sample)):
        return _markdown_lines(text), FileFormat("Markdown", encoding, "|")
    if declared := _SEP_LINE.match(text):
        text = text[declared.end() :]
    if given is not None:
        separator = _chosen_separator(given)
    else:
        separator = declared[1] if declared else find(sample[:-1] if len(text) > _SAMPLE else sample)
    form = FileFormat("text", encoding, separator)
    if separator == " " and _is_aligned_by_spaces(sample):
        text, separator = _GAP.sub("\t", text), "\t"
    elif separator == "\t" and _is_aligned_by_tabs(sample):
        text = re.sub("\t+", "\t", text)
    return _lines(text, separator, long_lines), form


def _refuse_other_formats(text: str, reading: Reading) -> None:
    formats = {
        "a web page or XML": r"<(?:!doctype|html|\?xml|table)",
        "JSON": r'\[\s*[\[{]|\{\s*"',
        "a PDF": r"%PDF-",
        "rich text": r"\{\\rtf",
        "LaTeX source with no tabular": r"\\(?:begin|documentclass)\b",
    }
    for name, start in formats.items():
        if re.match(start, text[:200].lstrip(), re.IGNORECASE):
            raise InputError(f"The file is {name}, not a table. Save the table as CSV, or copy and paste it.")
    lines = [line for line in text[:_SAMPLE].splitlines() if line.strip()]
    if reading.separator is None and 2 * sum(bool(_BRACKETED.fullmatch(line)) for line in lines) > len(lines):
        raise InputError(
            "The rows stand in brackets. Delete the brackets, and put each row on a line of its own."
        )


def _chosen_separator(given: str) -> str:
    separator = SEPARATORS.get(given.lower(), "\t" if given == "\\t" else given)
    if len(separator) != 1 or separator in '"\r\n':
        raise SettingError(
            f"separator must be one character or {', '.join(SEPARATORS)}, not {quote(given)}.", "separator"
        )
    return separator


def find_separator(sample: list[str]) -> str:
    """The separator that gives every line as many cells or, failing that, the most cells in equal rows."""
    lines = _QUOTED.sub("x", "\n".join(line for line in sample if not line.startswith("# "))).split("\n")
    lines = [line for line in lines if line.strip()]

    def fit(mark: str) -> tuple[bool, int]:
        # The last lines may be footnotes, and a comma before a space may be a title's.
        rectangle = len({line.count(mark) for line in lines[: max(3, len(lines) - 2)]}) == 1
        # A comma between digits counts if some line, such as the names, has as many outside numbers.
        sure = {line.count(mark) for line in lines if not (_COMMA_IN_NUMBER.search(line) or ", " in line)}
        plain = [line if line.count(mark) in sure else _COMMA_IN_NUMBER.sub("", line) for line in lines]
        counts = Counter(line.rstrip(mark).count(mark) for line in plain)
        cells = max(count * times**2 for count, times in counts.items())
        return rectangle and (mark != "," or ", " not in lines[0]), cells

    half = max(len(lines), 1) / 2
    common = [mark for mark in "\t;|,， " if sum(mark in line.strip(" ") for line in lines) >= half]
    best = max((mark for mark in common if mark != " "), key=fit, default=None)
    # A space may lie in any cell, so it counts only if no other mark does: 50,000 has none.
    if " " not in common or (best and any(fit(best))):
        return best or ","
    # One word above "New York" and "San Diego" is the name of one column, not a title.
    words = [(number, line.split()) for number, line in enumerate(lines)]
    return " " if len(words[0][1]) > 1 or compare_line(words[1][1], words[2:]).shows_names else best or ","


def _is_aligned_by_spaces(sample: list[str]) -> bool:
    """Whether runs of spaces separate the columns, so that a single space may lie inside a cell."""
    lines = [line for line in sample[:100] if line.strip()]
    gaps, words = {len(_GAP.findall(line)) for line in lines}, {len(line.split()) for line in lines}
    return len(gaps) == 1 and gaps != {0} and len(words) > 1


def _is_aligned_by_tabs(sample: list[str]) -> bool:
    """Whether short cells are followed by more tabs than long ones, only to line them up."""
    lines = [line.strip() for line in sample[:100] if "\t" in line.strip()]
    gaps, tabs = {len(re.findall("\t+", line)) for line in lines}, {line.count("\t") for line in lines}
    return len(gaps) == 1 < len(tabs)


def _text_lines(text: str, separator: str) -> Iterator[str]:
    # StringIO would copy the text at four bytes a character.
    for line in io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline=None):
        if len(line) > MOST_SEPARATORS and line.count(separator) > MOST_SEPARATORS:
            check_shape(0, line.count(separator) + 1)
        yield line.strip().replace("\t", " ") + "\n" if separator == " " else line


def _quote_mark(text: str, separator: str) -> str:
    """Weka and Python quote with apostrophes. They count if every cell that starts with one ends with one."""
    if "'" not in text or '"' in text or separator == "'":
        return '"'
    edges = re.escape(separator) + r"\r\n"
    cells = re.findall(rf"(?<![^{edges}]) ?'([^'\r\n]*+'(?![^{edges}]))?", text)
    return "'" if cells and all(cells) else '"'


def _lines(text: str, separator: str, long_lines: list[int]) -> Iterator[Line]:
    number, mark = 1, _quote_mark(text, separator)
    try:
        reader = csv.reader(
            chain(_text_lines(text, separator), [_END]),
            delimiter=separator,
            quotechar=mark,
            # Otherwise spaces are kept, since a space after a comma helps to tell a title from a row.
            skipinitialspace=separator == " " or f" {mark}" in text,
        )
        for cells in reader:
            if cells == [_END]:
                return
            if reader.line_num > number:
                if cells[-1].endswith(_END):
                    raise InputError(f'Line {number} opens a quote (") that is never closed.')
                long_lines.append(number)
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'Line {number} has a cell of more than {csv.field_size_limit():,} characters, or a quote (") '
            "that is never closed."
        ) from None


def _markdown_lines(text: str) -> Iterator[Line]:
    ruled = False
    for number, line in enumerate(_text_lines(text, "|"), 1):
        row = line.strip()
        # Below the first rule, cells of plain dashes may be labels. The layout drops them if they are not.
        could_be_row = (ruled and _DASHED_CELLS.fullmatch(row)) or (number > 2 and "---" not in row)
        if _MARKDOWN_RULE.fullmatch(row) and not could_be_row:
            ruled = True
            continue
        cells = re.split(r"(?<!\\)\|", row.removeprefix("|").removesuffix("|"))
        yield number, [_EMPHASIS.sub(r"\2", cell.strip()).replace("\\|", "|") for cell in cells]
