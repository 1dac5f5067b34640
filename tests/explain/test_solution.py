import pytest
from explain.telling import said, varied
from folders import DATA
from studies import study_of

from treestep.app.explain.document import as_text
from treestep.app.explain.solution import solution


def test_explain_prints_every_step_with_its_working(cli):
    run = cli("explain", DATA / "play_tennis.csv")
    text = " ".join(run.out.split())
    assert run.code == 0
    assert "Day" in run.err
    for sentence in said(study_of("play_tennis").trace):
        assert sentence in text
    for figure in ("0.9403 bits", "0.2467 bits", "0.1518 bits", "0.0481 bits", "0.0292 bits"):
        assert figure in text
    assert text.count("mutual information") == 1
    assert "If Outlook = Sunny and Humidity = High then" in text


def test_brief_works_out_only_the_splits_that_are_made(cli):
    text = cli("explain", "play_tennis", "--brief").out
    assert "Information gain of Outlook" in text
    assert "Information gain of Temperature" not in text
    assert "0.0292" in text


def test_a_small_table_lists_every_cut(cli):
    lines = [line.split() for line in cli("explain", "loan_default", "--algorithm", "cart").out.splitlines()]
    cuts = [line for line in lines if line[:1] == ["≤"]]
    assert [line[1] for line in cuts[:9]] == [
        "65",
        "72.5",
        "80",
        "87.5",
        "92.5",
        "97.5",
        "110",
        "122.5",
        "172.5",
    ]
    assert cuts[5][-3:] == ["0.3", "0.12", "best"]


def test_two_columns_with_the_same_arithmetic_are_both_worked_out():
    trace = study_of("a,b,y\np,p,A\np,p,A\nq,q,B\n", criterion="gain_ratio").trace
    assert "\n".join(as_text(solution(trace, "t"))).count("SplitInfo = −") == 2


def test_names_and_labels_are_printed_as_typed(cli):
    text = cli("explain", DATA / "labels_are_text.csv").out
    for name in (r"<b>年齢</b> $x_1$ 50% \n ≤ 10", "=1+1", "</script>", "<15.75", ">=15.75"):
        assert name in text


def test_a_cell_cannot_drive_the_terminal(cli, tmp_path):
    (tmp_path / "t.csv").write_text('x,y\n"a\x1b[2Jb",p\n' + "some other value,q\n" * 20)
    run = cli("explain", tmp_path / "t.csv")
    assert "[2Jb" in run.out
    assert "\x1b" not in run.out


@pytest.mark.parametrize("at", range(len(varied())))
def test_every_kind_of_tree_has_a_solution(at):
    trace = varied()[at]
    text = " ".join(" ".join(as_text(solution(trace, "t", brief=at > 5))).split())
    assert all(
        sentence in text for kind in ("split", "leaf", "prune", "summary") for sentence in said(trace, kind)
    )
