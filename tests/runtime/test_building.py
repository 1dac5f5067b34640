"""Getting the runtime's files, and what goes into a site."""

import gzip
import sqlite3
from contextlib import closing

import pytest

from treestep.app.runtime import downloads
from treestep.app.store import copy_of_tables, store_table
from treestep.engine import InputError


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESTEP_CACHE", str(tmp_path))
    return tmp_path


def test_without_npm_one_line_points_to_the_workflow(empty_cache, monkeypatch):
    monkeypatch.setenv("PATH", str(empty_cache))
    with pytest.raises(InputError, match=r"\A.*needs npm.*GitHub Pages workflow.*\Z"):
        downloads.pyodide_files()
    assert not list(empty_cache.iterdir())


def test_a_file_with_the_wrong_hash_is_refused_and_removed(empty_cache):
    (empty_cache / f"pyodide-{downloads.PYODIDE}.tgz").write_bytes(gzip.compress(b"another"))
    with pytest.raises(InputError, match="expected hash"):
        downloads.pyodide_files()
    assert not list(empty_cache.iterdir())


def test_every_package_has_its_licence_in_the_site(host):
    licences = (host.folder / "LICENCES.txt").read_text("utf-8").lower()
    pins = [line for line in downloads.REQUIREMENTS.read_text("utf-8").splitlines() if "==" in line]
    for name in ["pyodide", "python", *(pin.partition("==")[0].replace("-", "_") for pin in pins)]:
        assert f"\n=== {name}" in licences


def test_a_site_gets_only_the_tables_that_were_named(tmp_path):
    public, _ = store_table(b"x,y\n1,a\n", "public.csv"), store_table(b"x,y\n2,secret\n", "private.csv")
    (tmp_path / "copy").write_bytes(copy := copy_of_tables([public]))
    with closing(sqlite3.connect(tmp_path / "copy")) as database:
        assert database.execute("SELECT id, content FROM tables").fetchall() == [(public, b"x,y\n1,a\n")]
    assert b"secret" not in copy
