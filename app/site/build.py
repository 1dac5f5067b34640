"""Puts a site together."""

import html
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

from treestep.app.api.pages import Host, page_paths, render_for
from treestep.app.api.security import content_security_policy
from treestep.app.core.assets import find_assets
from treestep.app.core.json_text import to_json
from treestep.app.core.numbers import count
from treestep.app.examples import EXAMPLES, FIRST_EXAMPLE
from treestep.app.learn.lessons import LESSONS
from treestep.app.learn.rendering import render_lesson
from treestep.app.runtime.build import Runtime, write_runtime
from treestep.app.site.files import ASSETS, Files, add_folder, digest
from treestep.app.site.folder import check_folder, replace_build
from treestep.app.site.front_end import FrontEndPaths, add_front_end
from treestep.app.site.replies import first_tree_query, reply_files, tree_query
from treestep.app.store import read_file, store_upload
from treestep.app.tables import read_table
from treestep.app.tables.limits import MOST_BYTES_IN_A_BROWSER, TOO_LARGE_FOR_A_BROWSER
from treestep.engine import InputError

_ENGINE = f"{ASSETS}engine/"
_LICENCES = "LICENCES.txt"
# A figure's link to the explorer, or a cue.
_LINK = re.compile(r'href="\.\./\?([^"]+)"')

Example = dict[str, Any]
Say = Callable[[str], None]


def build_site(folder: Path, tables: Sequence[Path], say: Say = lambda _: None) -> Files:
    """Writes the site into `folder`, in place of an earlier build. `say` is told what is being done."""
    check_folder(folder, [_page_file(path) for path in page_paths()])
    # Without this file, GitHub Pages would run the folder through Jekyll.
    site: Files = {".nojekyll": b""}
    with TemporaryDirectory() as temporary, _store_in(Path(temporary, "store")):
        own = list({example["id"]: example for example in _store_examples(tables, say)}.values())
        say("Getting Python for the browser…")
        runtime = _add_runtime(site, Path(temporary, "engine"), [example["id"] for example in own])
        front_end = add_front_end(site)
        say("Growing the examples and the lessons…")
        examples = [*own, *map(asdict, EXAMPLES.values())]
        replies = {query: add_folder(site, "replies", reply_files(query)) for query in _queries(examples)}
    config = {
        "examples": examples,
        "firstExample": own[0]["id"] if own else FIRST_EXAMPLE,
        "mostBytes": MOST_BYTES_IN_A_BROWSER,
        "tooLarge": TOO_LARGE_FOR_A_BROWSER,
    }
    own_config = {"worker": _ENGINE + runtime.worker, "replies": replies}
    # The pages name the build, and the name depends on the pages.
    build = digest({**site, **_pages(front_end, config, own_config)})
    listing = f"{ASSETS}build-{build}.json"
    assets = [name for name in site if name.startswith(ASSETS)]
    site[listing] = to_json({"assets": assets, "pages": list(map(_page_folder, page_paths()))})
    site |= _pages(front_end, config, {**own_config, "listing": listing})
    replace_build(folder, site)
    return site


@contextmanager
def _store_in(folder: Path) -> Iterator[None]:
    """The site's tables are no business of the user's own store."""
    before = os.environ.get("TREESTEP_HOME", "")
    os.environ["TREESTEP_HOME"] = str(folder)
    try:
        yield
    finally:
        os.environ["TREESTEP_HOME"] = before


def _store_examples(tables: Sequence[Path], say: Say) -> Iterator[Example]:
    """Each gets the id that it would have on a server."""
    for path in tables:
        data, name = read_file(path)
        try:
            if len(data) > MOST_BYTES_IN_A_BROWSER:
                raise InputError(TOO_LARGE_FOR_A_BROWSER)
            source = read_table(data, name)
        except InputError as error:
            raise InputError(f"“{path}”: {error}") from None
        for note in source.notes:
            say(f"Note on {name}: {note}")
        yield {
            "id": store_upload(data, source),
            "title": source.name,
            "about": f"{count(len(source.table), 'row')}, to predict {source.table.target.name}.",
            "credit": "",
            "settings": {},
            "own": True,
        }


def _add_runtime(site: Files, folder: Path, tables: list[str]) -> Runtime:
    folder.mkdir()
    runtime = write_runtime(folder, tables=tables)
    names = [*runtime.at_start, *runtime.on_first_use]
    site.update({_ENGINE + name: (folder / name).read_bytes() for name in names})
    # Its name does not change with its content, so it is no asset.
    site[_LICENCES] = site.pop(_ENGINE + _LICENCES)
    return runtime


def _queries(examples: list[Example]) -> list[str]:
    """Every tree that the table menu or a lesson leads to."""
    links = []
    for example in examples:
        bare = {"table": example["id"]}
        links += [urlencode(bare), urlencode(bare | example["settings"])]
    for lesson in LESSONS.values():
        links += map(html.unescape, _LINK.findall(render_lesson(lesson.id).html))
        links.append(lesson.practice.partition("?")[2])
    queries = list(filter(None, map(tree_query, links)))
    return list(dict.fromkeys([*queries, *filter(None, map(first_tree_query, queries))]))


def _page_folder(path: str) -> str:
    return f"{path}/".lstrip("/")


def _page_file(path: str) -> str:
    return f"{_page_folder(path)}index.html"


def _pages(front_end: FrontEndPaths, config: dict[str, Any], own_config: dict[str, Any]) -> Files:
    host = Host(
        head="site/head.html",
        context={**asdict(front_end), "libraries": [], "policy": content_security_policy},
        config={**config, "site": own_config, "hosting": {"local": False, "addresses": []}},
        pages_are_folders=True,
    )
    assets = find_assets()
    return {_page_file(path): render_for(host, path, assets).content for path in page_paths()}
