"""A document as one HTML page, made for printing. It needs no network, and reads without scripts too."""

from collections.abc import Iterable

from markupsafe import Markup

from treestep.app.core.assets import static_text
from treestep.app.core.templates import TEMPLATES
from treestep.app.core.terminal import printable
from treestep.app.core.text import Rich
from treestep.app.explain.arithmetic import Block
from treestep.app.explain.document import Element, Heading, NestedList, Paragraph, TextTable
from treestep.app.export.document_layout import has_blanks, indented, numeric_columns
from treestep.app.export.inlining import data_url, licences, sheet_with_fonts

_EMPTY = Markup()
# On paper a longer cell may break anywhere, so that a wide table stays on the page.
_LONGEST_UNBROKEN = 9


def as_html(document: Iterable[Element], *, nonce: str = "", picture: str = "") -> str:
    """`nonce` lets a page that the server shows run its script. `picture` is an SVG to end with."""
    elements = list(document)
    has_maths = any(isinstance(element, Block) and element.equations for element in elements)
    headings = (element.text for element in elements if isinstance(element, Heading))
    katex = {
        "script": data_url(static_text("vendor/katex.js").encode(), "text/javascript"),
        "sheet": sheet_with_fonts("vendor/katex.css"),
        "licence": licences("katex"),
    }
    return TEMPLATES.get_template("printable.html").render(
        title=printable(next(headings, "treestep")),
        body=Markup("\n").join(map(_element, elements)),
        katex=katex if has_maths else None,
        nonce=nonce,
        picture=picture,
    )


def _element(element: Element) -> Markup:
    match element:
        case Heading(level, text):
            return Markup("<h{0}>{1}</h{0}>").format(level, printable(text))
        case Paragraph(text):
            return Markup("<p>{}</p>").format(_rich(text))
        case Block():
            return _block(element)
        case TextTable():
            return _table(element)
        case NestedList():
            item = Markup('<li style="margin-left:{}em">{}</li>')
            items = _EMPTY.join(item.format(2 * depth, _rich(text)) for depth, text in indented(element))
            return Markup("<ul>{}</ul>").format(items)


def _rich(text: Rich) -> Markup:
    runs = map(printable, text)
    return _EMPTY.join(Markup("<b>{}</b>").format(run) if at % 2 else run for at, run in enumerate(runs))


def _block(block: Block) -> Markup:
    maths = Markup('<div class="maths" data-tex="{}">{}</div>')
    return Markup('<section><p class="title">{}</p>{}{}</section>').format(
        _rich(block.title),
        _EMPTY.join(maths.format(equation.tex, "\n".join(equation.text)) for equation in block.equations),
        Markup('<p class="note">{}</p>').format(printable(block.note)) if block.note else "",
    )


def _table(grid: TextTable) -> Markup:
    numeric = numeric_columns(grid)
    header = _EMPTY.join(_cell("th", *pair) for pair in zip(grid.header, numeric, strict=True))
    rows = _EMPTY.join(
        Markup('<tr class="blanks">{}</tr>' if has_blanks(grid, row) else "<tr>{}</tr>").format(
            _EMPTY.join(_cell("td", *pair) for pair in zip(row, numeric, strict=True))
        )
        for row in grid.rows
    )
    table = Markup('<div class="table"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>')
    return table.format(header, rows)


def _cell(tag: str, text: str, numeric: bool) -> Markup:
    classes = " ".join(["number"] * numeric + ["short"] * (len(text) <= _LONGEST_UNBROKEN))
    # An empty <th> would be announced as a heading.
    return Markup('<{0} class="{1}">{2}</{0}>').format(tag if text else "td", classes, printable(text))
