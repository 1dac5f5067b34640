import math
import re
from itertools import pairwise

import pytest
from explain.telling import WEIGHTED, blocks, equations, random_table, varied, worked
from studies import study_of

FUNCTIONS = {"log2": math.log2, "log10": math.log10, "ln": math.log, "sqrt": math.sqrt}
RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def from_text(stage):
    stage = re.sub(r"× 10([⁻⁰¹²³⁴-⁹]+)", lambda power: f"* 1e{power[1].translate(RAISED)}", stage)
    for old, new in {
        "−": "-",
        "×": "*",
        "²": "**2",
        "^": "**",
        ",": "",
        "log₂": "log2",
        "log₁₀": "log10",
        "√": "sqrt",
    }.items():
        stage = stage.replace(old, new)
    return re.sub("(bit|nat|hartley)s?$", "", stage.strip())


def from_tex(stage):
    stage = re.sub(r"\\left|\\right|\\mathbf|\\quad \{\}|\{,\}|&|\\\\|\\text\{ \w+\}", "", stage)
    stage = re.sub(r"\\(log_2|ln|log_\{10\}) (\\tfrac\{.*?\}\{.*?\}|\d+)", r"\\\1(\2)", stage)
    for old, new in {
        r"\log_2": "log2",
        r"\log_{10}": "log10",
        r"\ln": "ln",
        r"\sqrt": "sqrt",
        "}{": ")/(",
    }.items():
        stage = stage.replace(old, new)
    stage = re.sub(r"\\t?frac", "", stage.replace(r"\times", "*").replace(r"\,", "*").replace("^", "**"))
    return stage.replace("{", "(").replace("}", ")")


def chain(written, translate):
    """Each stage that is all numbers: the relation before it, and its value."""
    _, *pieces = re.split(r"(=|≈|\\approx)", written)
    stages = zip(pieces[::2], map(translate, pieces[1::2]), strict=True)
    return [
        (relation == "=", eval(stage, dict(FUNCTIONS)))
        for relation, stage in stages
        if not re.search(r"[^\d\s.()*/+-]", re.sub(r"log2|log10|ln|sqrt|(?<=1)e", "", stage))
    ]


def test_the_printed_arithmetic_holds_and_has_an_approximate_sign_only_where_it_needs_one():
    joins = {True: 0, False: 0}
    for equation in equations():
        stages, unit = chain(" ".join(equation.text), from_text), 10.0**-equation.decimals
        for (_, before), (equal, after) in pairwise(stages):
            joins[equal] += 1
            gap, noise = abs(before - after), 1e-14 * abs(after)
            if equal:
                assert gap <= unit + noise, equation.text
            else:
                assert 0 < gap <= max(12 * unit, 0.02 * abs(after)), equation.text
    assert joins[True] > joins[False] > 100


def test_the_tex_and_the_text_say_the_same():
    for equation in equations():
        body = equation.tex.removeprefix(r"\begin{aligned}").removesuffix(r"\end{aligned}")
        in_tex, in_text = chain(body, from_tex), chain(" ".join(equation.text), from_text)
        assert [equal for equal, _ in in_tex] == [equal for equal, _ in in_text], equation.tex
        assert [value for _, value in in_tex] == pytest.approx([value for _, value in in_text], rel=1e-9), (
            equation.tex
        )


def test_the_tex_is_ascii_and_needs_nothing_beyond_amsmath():
    known = """begin end text textstyle mathrm mathbf frac tfrac sqrt sum log ln max bar mid times approx
        quad left right alpha"""
    written = " ".join(equation.tex for equation in equations())
    assert written.isascii()
    assert set(re.findall(r"\\([a-zA-Z]+)", written)) <= set(known.split())


def test_katex_sets_every_formula_and_keeps_it_narrow(visit):
    # Digits are all alike, so one formula of each shape will do. Laying out is slow: a sample is measured.
    formulas = list({re.sub(r"\d", "0", e.tex): e.tex for e in equations()}.values())
    widths = visit("table=ten_students").evaluate(
        """async (formulas) => {
          const { default: katex } = await import("katex");
          const options = { displayMode: true, strict: "error", output: "html" };
          const set = formulas.map((tex) => katex.renderToString(tex, options));
          const box = document.body.appendChild(document.createElement("div"));
          box.innerHTML = set.filter((_, at) => at % 12 === 0).join("");
          const sample = [...box.querySelectorAll(".katex")];
          for (const each of sample) Object.assign(each.style, { fontSize: "16px", width: "max-content" });
          box.offsetWidth;
          await document.fonts.ready;
          return sample.map((each) => each.offsetWidth);
        }""",
        formulas,
    )
    assert 300 < max(widths) <= 430


def test_every_step_has_working_with_one_answer():
    for trace in varied():
        for kind in {step.kind for step in trace.steps}:
            steps = sum(step.kind == kind for step in trace.steps)
            assert sum(block.key for block in blocks(trace, kind)) == steps


def test_the_ten_students_are_worked_as_in_an_exam():
    text = worked(study_of("ten_students").trace)
    for line in (
        "H(S) = −Σ p log₂(p) = −4/10 × log₂(4/10) − 6/10 × log₂(6/10) = −4/10 × (−1.3219) − 6/10 × (−0.7370) "
        "= 0.5288 + 0.4422 = 0.9710 bits",
        "Gain = H(S) − H(S|A) = 0.9710 − 0.8464 ≈ 0.1245 bits",
        "Gain = H(S) − H(S|A) = 0.9710 − 0.5510 = 0.4200 bits",
        "0.9183 − 0.8742 = 0.0441 bits",
        "remainder",
        "conditional entropy",
        "mutual information",
    ):
        assert line in text


@pytest.mark.parametrize(
    ("table", "reading", "settings", "figures"),
    [
        ("ten_students", {}, {"criterion": "gini"}, ["= 0.48 − 0.2667 = 0.2133", "= 0.48 − 0.4 = 0.08"]),
        ("play_tennis", {}, {}, ["0.9403 bits", "0.2467 bits", "0.1518 bits", "0.0481 bits", "0.0292 bits"]),
        ("play_tennis", {}, {"criterion": "gain_ratio"}, ["0.2467 / 1.5774 = 0.1564", "0.0488", "0.0188"]),
        ("play_tennis", {}, {"algorithm": "cart"}, ["Outlook = Overcast", "0.4592 − 0.3571"]),
        ("play_tennis", {}, {"log_base": "e"}, ["ln(9/14)", "0.6518 nats"]),
        (
            "loan_default",
            {},
            {"algorithm": "cart"},
            ["Gain = Gini(S) − Gini(S|A) = 0.42 − 0.3 = 0.12"],
        ),
        (WEIGHTED, {"weight": ["w"]}, {}, ["0.9997 − 0.7493"]),
        (
            "x,plus,minus\na,35,5\nb,15,25\n",
            {"class_counts": ["plus", "minus"]},
            {},
            ["0.7490", "0.2054 bits"],
        ),
        (
            "x,y\n1,1.5\n2,2.5\n3,5\n",
            {},
            {},
            ["Σ y = 1.5 + 2.5 + 5 = 9", "(1.5 − 3)² + (2.5 − 3)² + (5 − 3)² = 6.5"],
        ),
    ],
)
def test_the_working_has_the_textbooks_figures(table, reading, settings, figures):
    text = worked(study_of(table, reading, **settings).trace)
    assert [figure for figure in figures if figure not in text] == []


def test_c45_shows_each_of_its_rules():
    text = worked(study_of("weather_numeric", algorithm="c45").trace)
    assert "0.1518 − log₂(7) / 14 = 0.1518 − 0.2005 = −0.0487 bits" in text
    assert "Below it, and so out: windy." in text
    assert "Why the threshold is 75" in text
    assert "between 70 and 85" in text
    assert "midpoint, 77.5" in text
    missing = worked(study_of("a,y\np,A\np,A\nq,B\nq,B\n?,A\n", algorithm="c45", min_samples_leaf=1).trace)
    assert "K/W × Gain = 4/5 × 1 = 0.8 bits" in missing
    assert "branches of 2, 2 and 1 rows" in missing


def test_a_tiny_gain_is_the_difference_of_the_printed_impurities():
    trace = study_of("x,y,w\na,p,1000\na,q,1010\nb,p,1000\nb,q,1000\n", {"weight": ["w"]}).trace
    before, after, gain = re.search(
        r"H\(S\|A\) = (0\.\d+) − (0\.\d+) [=≈] (\S+) × 10⁻⁶", worked(trace, "split")
    ).groups()
    assert float(before) - float(after) == pytest.approx(float(gain) * 1e-6, rel=0.01)


def test_many_classes_and_branches_keep_the_working_short():
    trace = study_of(
        random_table(2, rows=2000, classes=100, values=41),
        {"categorical": ["c"]},
        forced="root:best:c",
        max_depth=1,
    ).trace
    text = worked(trace, "split")
    assert "the 89 smallest classes" in text
    assert "the 31 smallest branches" in text
    assert len(blocks(trace, "split")) == 14
