"""Builds ahead the replies that it takes to open a link and step through it, so that neither needs Python."""

from collections.abc import Iterator
from urllib.parse import parse_qs, urlencode

from treestep.app.api.dispatch import handle
from treestep.app.api.routes import all_routes
from treestep.app.api.routing import Snapshot
from treestep.app.core.json_text import to_json
from treestep.app.query import QUERY, Query
from treestep.app.scene.details import MOST_CUTS, reply_key
from treestep.app.scene.scene_json import scene
from treestep.app.site.files import Files, compressed
from treestep.app.study import Study, open_study

# Before compression, which leaves about a tenth. A page fetches and unpacks a whole part for one reply.
PART_BYTES = 500_000
# For one tree, before compression. A tree with more leaves the rest to Python.
MOST_BYTES = 20_000_000


def tree_query(link: str) -> str:
    """A link's table and settings, in one order, without its step and view."""
    given = parse_qs(link)
    return urlencode({name: given[name] for name in sorted(given) if name in QUERY}, doseq=True)


def first_tree_query(query: str) -> str | None:
    """The page asks for an ensemble's first tree before the whole."""
    given = parse_qs(query)
    if Query.parse(given).trees == 1 or "member" in given:
        return None
    return tree_query(urlencode({**given, "trees": 1}, doseq=True))


def reply_files(query: str) -> Files:
    """One tree's replies, in parts, with a line for each reply: its key, a tab and its JSON.

    Part 0 has the scene. Its first line is an object that gives the part of every key.
    """
    parts: list[list[bytes]] = [[]]
    index: dict[str, int] = {}
    size = total = 0
    for route, arguments in _requests(open_study(Query.parse(parse_qs(query)))):
        response = handle("GET", f"/api/{route}", f"{query}&{urlencode(arguments)}")
        if response.status != 200:
            continue
        if size >= PART_BYTES or index.keys() == {"scene"}:
            parts.append([])
            size = 0
        key = reply_key(route, **arguments)
        index[key] = len(parts) - 1
        parts[-1].append(b"%b\t%b" % (key.encode(), response.content))
        size += len(response.content)
        total += len(response.content)
        if total >= MOST_BYTES:
            break
    parts[0].insert(0, to_json(index))
    return {f"{number}.bin": compressed(b"\n".join(lines)) for number, lines in enumerate(parts)}


def _requests(study: Study) -> Iterator[tuple[str, dict[str, object]]]:
    """The scene, the table's menu, and whatever the routes list for a one-file copy that the scene lacks."""
    for name in ("scene", "inspect", "parent"):
        yield name, {}
    in_scene = scene(study)["replies"]
    for route in all_routes():
        name = route.path.removeprefix("/api/")
        for arguments in route.embed(study, Snapshot(MOST_CUTS)) if route.embed else ():
            own = {key: value for key, value in arguments.items() if key in route.query_parameters}
            if reply_key(name, **own) not in in_scene:
                yield name, own
