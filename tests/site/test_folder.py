"""A build replaces an earlier one, and nothing else."""

import json

import pytest

from treestep.app.site import folder as site_folder
from treestep.app.site.folder import RECORD, replace_build
from treestep.engine import InputError

OLD = {"index.html": b"old page", "assets/page-1/code": b"old code", "assets/same/font": b"font"}
NEW = {"index.html": b"new page", "assets/page-2/code": b"new code", "assets/same/font": b"font"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_rebuild_removes_the_old_build_and_keeps_other_files(tmp_path):
    replace_build(tmp_path, OLD)
    others = {"CNAME": b"trees.example.edu", "assets/logo.png": b"logo"}
    for name, content in others.items():
        (tmp_path / name).write_bytes(content)
    replace_build(tmp_path, NEW)
    assert contents(tmp_path) == NEW | others
    assert not (tmp_path / "assets/page-1").exists()


@pytest.mark.parametrize("built", [False, True])
def test_a_page_that_no_build_wrote_stops_the_build_before_any_change(tmp_path, built):
    if built:
        replace_build(tmp_path, OLD)
    (tmp_path / "index.html").write_bytes(b"my home page")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"index\.html” is in the way"):
        replace_build(tmp_path, NEW)
    assert contents(tmp_path) == before


def test_an_old_file_that_was_changed_stays(tmp_path):
    replace_build(tmp_path, OLD)
    (tmp_path / "assets/page-1/code").write_bytes(b"my code")
    replace_build(tmp_path, NEW)
    assert contents(tmp_path) == {**NEW, "assets/page-1/code": b"my code"}


def test_a_record_cannot_lead_out_of_the_folder(tmp_path):
    folder = tmp_path / "site"
    replace_build(folder, OLD)
    (tmp_path / "notes").write_bytes(OLD["index.html"])
    record = json.loads((folder / RECORD).read_text())
    (folder / RECORD).write_text(json.dumps({**record, "../notes": record["index.html"]}))
    replace_build(folder, NEW)
    assert (tmp_path / "notes").exists()


def test_an_interrupted_build_is_cleared_away_by_the_next(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    replace_build(tmp_path, OLD)
    with monkeypatch.context() as patch:
        patch.setattr(site_folder, "_remove", interrupt)
        with pytest.raises(KeyboardInterrupt):
            replace_build(tmp_path, NEW)
    replace_build(tmp_path, {"index.html": b"third page"})
    assert contents(tmp_path) == {"index.html": b"third page"}


def test_the_command_refuses_bad_input_in_one_line_and_writes_nothing(cli, tmp_path):
    ragged, large, out = tmp_path / "ragged.csv", tmp_path / "large.csv", tmp_path / "site"
    ragged.write_text("a,b,y\n1,2,p\n3,q\n4,5,p\n")
    large.write_text("a,y\n" + "1,p\n" * 3_000_000)
    for arguments, cause in [
        ([out, ragged], "ragged.csv”: Line 3 has 2 cells"),
        ([out, large], "Installed on a computer"),
        ([out, tmp_path / "absent.csv"], "Cannot read"),
        ([ragged], "is a file, not a folder"),
    ]:
        run = cli("site", "--out", *arguments)
        assert (run.code, run.err.count("\n")) == (1, 1)
        assert cause in run.err
    assert not out.exists()
