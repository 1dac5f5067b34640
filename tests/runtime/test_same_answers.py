"""The worker gives the server's responses. Only a float's last digits may differ, as logarithms' do."""

import json
import math
import re
import zlib
from base64 import b64decode
from collections import Counter
from io import BytesIO
from itertools import count
from urllib.parse import urlencode
from zipfile import ZipFile

import pytest
from folders import DATA
from runtime import sample

from treestep.app.api.routes import all_routes

# A float that is written in full. Every figure that is rounded for a reader is shorter, and must be equal.
NUMBER = re.compile(r"(-?\d+\.\d+(?:e[-+]?\d+)?|-?\d+e-\d+)")
PACKED = re.compile(r"(?<![A-Za-z0-9+/])eJ[A-Za-z0-9+/]{200,}=*")
# These are meant to differ.
OF_THE_HOST = re.compile(r'nonce="[^"]*"|"mostBytes":\d+|The file is larger than the limit[^"]*')


def as_text(content):
    """With whatever is compressed in it unpacked, since zlib's output varies with its version."""
    if content.startswith(b"PK"):
        archive = ZipFile(BytesIO(content))
        return "".join(name + as_text(archive.read(name)) for name in archive.namelist())
    text = OF_THE_HOST.sub("", content.decode())
    return PACKED.sub(lambda packed: zlib.decompress(b64decode(packed[0])).decode(), text)


class Hosts:
    def __init__(self, client, tab):
        self.client, self.tab = client, tab
        # Each has the request, then what the worker gave, then what the server did.
        self.differences = []
        self.answered, self.counts, self.widest = set(), Counter(), 0.0

    def compare(self, route, query, body=b"", method=None):
        method, path = method or ("POST" if body else "GET"), f"/api/{route}"
        served = self.client.request(method, f"{path}?{query}", content=body)
        worked = self.tab.handle(method, path, query, body)
        assert worked.status == served.status_code, (route, query, worked.content[:500])
        assert served.headers["content-type"].startswith(worked.media_type)
        assert bool(worked.filename) == ("content-disposition" in served.headers)
        self.counts["identical" if worked.content == served.content else "close"] += 1
        if worked.content != served.content:
            self.assert_close(as_text(worked.content), as_text(served.content), f"{route}?{query}")
        if worked.status == 200:
            self.answered.add(path)
        else:
            self.counts["refused"] += 1
        return worked

    def assert_close(self, ours, theirs, request):
        for at, (a, b) in enumerate(zip(NUMBER.split(ours), NUMBER.split(theirs), strict=False)):
            if a != b:
                is_close = at % 2 and math.isclose(float(a), float(b), rel_tol=1e-11, abs_tol=1e-13)
                if not is_close:
                    start = next(at for at in count(0, 100) if a[at : at + 100] != b[at : at + 100])
                    self.differences.append(f"{request}\n{a[start:][:200]!r}\n{b[start:][:200]!r}")
                    return
                self.widest = max(self.widest, abs(float(a) - float(b)) / max(abs(float(b)), 1))
        assert len(NUMBER.split(ours)) == len(NUMBER.split(theirs)), request

    def id_from(self, *request):
        return json.loads(self.compare(*request).content).get("id")


@pytest.fixture
def hosts(client, tab):
    yield (hosts := Hosts(client, tab))
    print(dict(hosts.counts), f"widest difference: {hosts.widest:.1e}")
    assert not hosts.differences, "\n".join(hosts.differences)


def test_every_route_answers_as_the_server_does(hosts, host):
    for request in sample.about_examples():
        hosts.compare(*request)
    for name, content in sample.files().items():
        hosts.compare("outline", "", content)
        if table := hosts.id_from("tables", f"name={name}", content):
            for request in sample.about_a_file(table):
                hosts.compare(*request)
    hosts.compare("pin", f"table={table}&header=none", method="POST")
    edited = hosts.id_from("edits", "table=play_tennis", b'[{"op": "delete", "row": 2}]')
    hosts.compare("change", f"table={edited}&holdout=0.3")
    carried = hosts.id_from("unpack", "", (DATA / "links/version1.txt").read_bytes())
    hosts.compare("scene", f"table={carried}")
    hosts.compare("pack", urlencode({"queries": f"table={edited}&holdout=0.3"}), method="POST")
    assert hosts.answered == {route.path for route in all_routes()}
    assert not [name for name in host.asked if name.startswith("rest-")], "precompile.py misses a module."


def test_a_table_that_is_large_for_32_bits_grows_the_same_trees(hosts):
    table = hosts.id_from("tables", "", sample.large_file())
    for settings in (
        "algorithm=cart&max_depth=4&holdout=0.1",
        "algorithm=c45&max_depth=3",
        "target=x&max_depth=4",
        "ensemble=adaboost&trees=2&max_depth=3",
        "ensemble=forest&trees=2&max_depth=3",
    ):
        assert hosts.compare("scene", f"table={table}&{settings}").status == 200


def test_counts_up_to_the_largest_32_bit_number_are_drawn_alike(hosts):
    lines = b"x,class,count\n1,a,1000000000\n2,b,1000000000\n3,a,147483640\n4,b,7\n"
    table = hosts.id_from("tables", "weight=count", lines)
    for settings in ("holdout=0.3", "prune=cost_complexity", "ensemble=bagging&trees=2&seed=4294967295"):
        assert hosts.compare("trace", f"table={table}&weight=count&{settings}").status == 200
