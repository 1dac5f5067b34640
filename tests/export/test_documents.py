import re
import shutil
import subprocess
import unicodedata
from html.parser import HTMLParser

import pytest
from export.exporting import AWKWARD, LABELS, LABELS_FILE, awkward_table, staircase, written
from markdown_it import MarkdownIt
from studies import study_of

from treestep.app.explain.arithmetic import Block
from treestep.app.explain.document import Heading, NestedList, Paragraph, TextTable
from treestep.app.explain.solution import solution
from treestep.app.export.latex import as_latex
from treestep.app.export.markdown import as_markdown
from treestep.app.export.printable import as_html
from treestep.app.export.solution import worked_solution
from treestep.engine.errors import LimitError

DOCUMENT_TAGS = {"h1", "h2", "h3", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
# Each awkward text in every place where a document can hold one.
EVERYWHERE = [
    part
    for text in (*AWKWARD, *LABELS)
    for part in (
        Heading(2, text),
        Paragraph([text]),
        Paragraph(["Is ", text, "?"]),
        TextTable([text], [[text]]),
        NestedList([(0, [text]), (1, [text])]),
    )
]
TEXTS = [
    each for text in (*AWKWARD, *LABELS) for each in (text, text, "Is", text, "?", text, text, text, text)
]


class Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, _attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts += [data.strip()] if data.strip() else []


def compiled(latex, folder, program="pdflatex"):
    """The PDF's text, and the log."""
    needed = {"pdflatex": "lmodern.sty", "lualatex": "luaotfload.sty fontspec.sty"}[program].split()
    if not all(map(shutil.which, (program, "kpsewhich", "pdftotext"))):
        pytest.skip(f"{program} or pdftotext is not installed")
    if subprocess.run(["kpsewhich", *needed], capture_output=True).returncode:
        pytest.skip(f"TeX lacks {needed}")
    (folder / "it.tex").write_text(latex, encoding="utf-8")
    command = [program, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "it.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    text = subprocess.check_output(["pdftotext", "-raw", "it.pdf", "-"], cwd=folder, encoding="utf-8")
    return text, (folder / "it.log").read_text(encoding="utf-8", errors="replace")


def squeezed(text):
    return "".join(text.split())


def test_markdown_shows_every_text_as_typed():
    page = Reader(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(as_markdown(EVERYWHERE)))
    assert page.texts == TEXTS
    assert page.tags <= {*DOCUMENT_TAGS, "strong"}


def test_markdown_passes_its_maths_on_unchanged_and_has_no_bare_dollar():
    study = study_of(LABELS_FILE)
    markdown = written(study, "markdown")
    fences = [token for token in MarkdownIt("commonmark").parse(markdown) if token.type == "fence"]
    formulas = [
        line.tex for part in worked_solution(study) if isinstance(part, Block) for line in part.equations
    ]
    assert [(fence.info, fence.content) for fence in fences] == [("math", f"{tex}\n") for tex in formulas]
    assert any("\\," in tex or "\\\\" in tex for tex in formulas)
    assert not re.search(r"(?<!\\)\$", markdown)


def test_the_printable_page_shows_every_text_as_typed():
    page = Reader(re.search("<main>(.*)</main>", as_html(EVERYWHERE), re.DOTALL)[1])
    assert page.texts == TEXTS
    assert page.tags <= {*DOCUMENT_TAGS, "b", "div"}


def test_the_printable_page_sets_its_maths_offline_and_reads_without_scripts(new_page, tmp_path):
    (tmp_path / "it.html").write_text(written(study_of(LABELS_FILE), "print"), encoding="utf-8")
    page = new_page(offline=True)
    page.goto((tmp_path / "it.html").as_uri())
    page.wait_for_selector(".katex")
    assert page.locator(".maths > .katex-display").count() == page.locator(".maths").count()
    assert page.evaluate("document.fonts.load('1em KaTeX_Main').then((faces) => faces.length)") == 1
    assert [label for label in LABELS if label not in page.inner_text("main")] == []
    assert page.locator("figure svg").count() == 1
    plain = new_page(java_script_enabled=False)
    plain.goto(page.url)
    assert "= 1 bit" in plain.locator(".maths").first.inner_text()


def test_latex_prints_every_text_as_typed(tmp_path):
    text, _ = compiled(as_latex(EVERYWHERE), tmp_path)
    # pdfLaTeX has no glyphs for the two ideographs, and TeX curls an apostrophe.
    wanted = squeezed("".join(TEXTS)).replace("年齢", "[U+5E74][U+9F62]").replace("'", "’")
    assert squeezed(re.sub(r"\n\d+\n\f", "", text)) == wanted


def test_lualatex_prints_other_scripts(tmp_path):
    latex = written(study_of(LABELS_FILE), "latex")
    assert latex.startswith("% !TeX program = lualatex")
    text, log = compiled(latex, tmp_path, "lualatex")
    if "NotoSerifCJK" not in log:
        pytest.skip("Noto Serif CJK is not installed")
    assert "Missing character" not in log
    # The font has one glyph for an ideograph and its compatibility form.
    text = unicodedata.normalize("NFC", text)
    assert [label for label in (*LABELS, "=1+1") if squeezed(label) not in squeezed(text)] == []


def test_the_latex_of_every_kind_of_solution_compiles_and_fits_the_page(tmp_path):
    studies = [
        study_of(awkward_table()),
        study_of("restaurant", criterion="gain_ratio", max_depth=1, log_base="e"),
        study_of("weather_numeric", algorithm="c45"),
        study_of("iris", algorithm="cart", max_depth=2, prune="cost_complexity"),
        study_of("auto_mpg", max_leaves=3, prune="reduced_error"),
        study_of("ten_points", prune="penalty"),
    ]
    latex = as_latex(part for study in studies for part in solution(study.trace, study.source.name))
    assert "lualatex" not in latex
    text, log = compiled(latex, tmp_path)
    assert text.count("Worked solution") == len(studies)
    assert "Missing character" not in log
    assert [excess for excess in re.findall(r"Overfull \\hbox \((\d+)", log) if int(excess) > 10] == []


def test_a_deep_list_and_a_long_word_stay_on_the_page(tmp_path):
    parts = [NestedList([(depth, ["item"]) for depth in range(900)]), Paragraph(["x" * 400])]
    text, log = compiled(as_latex(parts), tmp_path)
    assert "(depth900)item" in squeezed(text)
    assert "Overfull" not in log


def test_a_solution_too_long_to_read_is_refused():
    study = study_of(staircase(900), max_depth="none")
    with pytest.raises(LimitError, match=r"limit is 3,000.*--brief"):
        written(study, "markdown")
