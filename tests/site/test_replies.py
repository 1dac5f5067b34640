"""The replies that a site holds are the server's."""

import gzip
import json

import pytest

from treestep.app.site import replies


def unpacked(query):
    files = replies.reply_files(query)
    parts = [gzip.decompress(files[f"{number}.bin"]).split(b"\n") for number in range(len(files))]
    index = json.loads(parts[0].pop(0))
    by_key = [dict(line.decode().split("\t") for line in part) for part in parts]
    return {key: json.loads(by_key[part][key]) for key, part in index.items()}


@pytest.mark.parametrize("query", ["max_depth=2&table=iris", "ensemble=adaboost&table=ten_points&trees=3"])
def test_each_is_the_servers_reply(client, query):
    built = unpacked(query)
    assert len(built) > 6
    for key, reply in built.items():
        route, _, own = key.partition("?")
        assert reply == client.get(f"/api/{route}?{query}&{own}").json(), key


def test_a_large_tree_keeps_its_first_replies(monkeypatch):
    monkeypatch.setattr(replies, "MOST_BYTES", 1)
    assert list(unpacked("table=iris")) == ["scene"]


def test_a_links_step_and_view_name_no_other_tree():
    assert replies.tree_query("table=xor&step=4&pace=split&max_depth=2") == "max_depth=2&table=xor"
