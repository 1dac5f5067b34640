"""A lecture hall on loopback: `python benchmarks/load.py [--students 300] [--megabytes 50]`.

Starts its own server, on a temporary store. The class is run without and then with one large job, and the
small requests' latencies are compared. Then memory is watched over many different requests.
"""

import argparse
import asyncio
import gzip
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager

import aiohttp
import numpy as np
import psutil

TEACHERS_LINK = {"table": "penguins", "max_depth": 4}
MOST_SECONDS = 120


@contextmanager
def treestep(workers):
    command = [sys.executable, "-m", "treestep.app", "--no-open", "--port", "0", "--workers", str(workers)]
    with tempfile.TemporaryDirectory() as home:
        pipes = {"stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env={**os.environ, "TREESTEP_HOME": home}, **pipes) as server:
            try:
                url = server.stdout.readline().split()[-1]
                # Start-up is not part of the load.
                time.sleep(5)
                yield url, psutil.Process(server.pid)
            finally:
                server.terminate()


def make_table(rows, columns, seed):
    draws = np.random.default_rng(seed)
    X = draws.normal(size=(rows, columns))
    y = X[:, 0] + X[:, 1] * X[:, 2] + draws.normal(size=rows) > 0
    line = "%.4f," * columns + "%s\n"
    header = "".join(f"x{column}," for column in range(columns)) + "class\n"
    labels = np.where(y, "yes", "no").tolist()
    return (
        header + "".join(line % (*row, label) for row, label in zip(X.tolist(), labels, strict=True))
    ).encode()


class Tally:
    def __init__(self):
        self.seconds = {"api": [], "files": []}
        self.failures = Counter()

    async def ask(self, session, path, query=None, body=None):
        """The reply's bytes, or None after a failure."""
        start = time.perf_counter()
        try:
            async with session.request("POST" if body else "GET", path, params=query, data=body) as reply:
                reply.raise_for_status()
                content = await reply.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            self.failures[f"{path}: {getattr(error, 'status', type(error).__name__)}"] += 1
            return None
        self.seconds["api" if path.startswith("api/") else "files"].append(time.perf_counter() - start)
        return content

    def percentile(self, kind, share):
        return 1000 * np.percentile(self.seconds[kind], share)


def connect(url):
    """Like a browser, with six connections. Unpacking is the students' computers' work, so it is left out."""
    return aiohttp.ClientSession(
        url,
        connector=aiohttp.TCPConnector(limit=6),
        timeout=aiohttp.ClientTimeout(MOST_SECONDS),
        auto_decompress=False,
    )


def parsed(content):
    return json.loads(gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content)


async def page_files(url):
    async with aiohttp.ClientSession() as session, session.get(url) as reply:
        return sorted(set(re.findall(r'"\./(static/[^"]+)"', await reply.text())))


async def student(url, number, files, tally):
    """Opens the link within ten seconds, steps, changes settings twice, and uploads a table."""
    draws = random.Random(number)
    await asyncio.sleep(draws.uniform(0, 10))
    async with connect(url) as session:
        await tally.ask(session, "", TEACHERS_LINK)
        await asyncio.gather(*(tally.ask(session, file) for file in files))
        link = TEACHERS_LINK
        for _ in range(3):
            await tally.ask(session, "api/scene", link)
            for node in range(3):
                await tally.ask(session, "api/node", {**link, "node": node})
                await tally.ask(session, "api/sweep", {**link, "node": node, "column": 1})
                await asyncio.sleep(draws.uniform(0.5, 3))
            link = {**link, "max_depth": draws.randint(2, 8), "criterion": draws.choice(["entropy", "gini"])}
        await asyncio.sleep(draws.uniform(0, 10))
        if stored := await tally.ask(
            session, "api/tables", body=make_table(draws.randint(10, 60), 3, number)
        ):
            await tally.ask(session, "api/scene", {"table": parsed(stored)["id"]})


async def large_job(url, table, tally):
    """Uploads the table, then grows tree after tree on it until it is cancelled."""
    async with connect(url) as session:
        if stored := await tally.ask(session, "api/tables", body=table):
            for seed in range(1000):
                await tally.ask(session, "api/scene", {"table": parsed(stored)["id"], "seed": seed})


async def lecture(url, students, large_table, cold):
    small, large = Tally(), Tally()
    files = await page_files(url) if cold else []
    job = large_table and asyncio.create_task(large_job(url, large_table, large))
    await asyncio.gather(*(student(url, number, files, small) for number in range(students)))
    if job:
        job.cancel()
    print(f"\n{'With' if job else 'Without'} the large job:")
    for kind, seconds in small.seconds.items():
        median, tail = small.percentile(kind, 50), small.percentile(kind, 95)
        print(f"  {kind:5} {len(seconds):7,} requests, median {median:.1f} ms, 95th percentile {tail:.1f} ms")
    if job:
        print("  large upload, then each tree:", ", ".join(f"{s:.1f} s" for s in large.seconds["api"][:6]))
    small.failures += large.failures
    print(f"  failures: {dict(small.failures) or 'none'}")
    return small


async def memory(url, server, requests):
    """Every request grows a new tree, so the caches fill and must then hold steady."""
    tally = Tally()
    print("\nMemory of all the server's processes:")
    async with connect(url) as session:
        for seed in range(1, requests + 1):
            await tally.ask(session, "api/trace", {"table": "iris", "holdout": 0.3, "seed": seed})
            if seed % max(requests // 10, 1) == 0:
                used = sum(
                    process.memory_info().rss for process in [server, *server.children(recursive=True)]
                )
                print(f"  after {seed:6,} requests: {used / 1e6:.0f} MB")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--megabytes", type=float, default=50)
    parser.add_argument("--requests", type=int, default=10_000, help="how many to watch memory over")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--cached", action="store_true", help="the students' browsers have the page's files")
    options = parser.parse_args()
    # A row of 20 such numbers and a class takes about 154 bytes.
    large_table = make_table(int(options.megabytes * 1e6 / 154), 20, seed=0)
    tallies = []
    for table in (None, large_table):
        with treestep(options.workers) as (url, _):
            tallies.append(asyncio.run(lecture(url, options.students, table, not options.cached)))
    ratio = tallies[1].percentile("api", 95) / tallies[0].percentile("api", 95)
    print(f"\nThe large job multiplies the small requests' 95th percentile by {ratio:.2f}.")
    with treestep(options.workers) as (url, server):
        tallies.append(asyncio.run(memory(url, server, options.requests)))
    sys.exit(any(tally.failures for tally in tallies))


if __name__ == "__main__":
    main()
