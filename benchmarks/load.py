"""A lecture hall on loopback, without and then with one large job; and memory over many requests."""

import asyncio
import gzip
import json
import random
import re
import time
from collections import Counter

import aiohttp
import numpy as np
from serving import make_table, treestep

STUDENTS = 300
REQUESTS = 10_000
# Just under 50 MB.
LARGE_SHAPE = (324_000, 20)
TEACHERS_LINK = {"table": "penguins", "max_depth": 4}
MOST_SECONDS = 120
FONTS = ("inter-latin-wght-normal", "KaTeX_Main-Regular", "KaTeX_Math-Italic", "KaTeX_Size2-Regular")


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
    """What a browser with nothing cached asks for: the page names some, and those name the rest."""
    async with aiohttp.ClientSession(url) as session, session.get("") as reply:
        named = re.findall(r'"\./(static/[^"]+)"', await reply.text())
        async with session.get(next(file for file in named if "modules.js" in file)) as modules:
            libraries = re.findall(r'"(static/[^"]+\?v=\w+)"', await modules.text())
    return sorted({*named, *libraries, *(f"static/vendor/fonts/{font}.woff2" for font in FONTS)})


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
                await asyncio.sleep(draws.uniform(0.5, 2))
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


async def lecture(url, large_table):
    small, large = Tally(), Tally()
    files = await page_files(url)
    job = large_table and asyncio.create_task(large_job(url, large_table, large))
    await asyncio.gather(*(student(url, number, files, small) for number in range(STUDENTS)))
    if job:
        job.cancel()
    return small, large


async def memory(url, server, tally):
    """Every request grows a new tree, so the caches fill and must then hold steady."""
    megabytes = []
    async with connect(url) as session:
        for seed in range(1, REQUESTS + 1):
            await tally.ask(session, "api/trace", {"table": "ten_students", "holdout": 0.3, "seed": seed})
            if seed % (REQUESTS // 10) == 0:
                processes = [server, *server.children(recursive=True)]
                megabytes.append(sum(process.memory_info().rss for process in processes) / 1e6)
    return megabytes


def lines():
    yield "| Run | Requests | Failed | API, median | API, 95th | Files, 95th |"
    yield "| --- | --: | --: | --: | --: | --: |"
    tails = []
    for run, table in (("The class alone", None), ("With the 50 MB table", make_table(*LARGE_SHAPE))):
        with treestep() as (url, _):
            # Start-up is not part of the load.
            time.sleep(4)
            small, large = asyncio.run(lecture(url, table))
        tails.append(small.percentile("api", 95))
        count, failures = sum(map(len, small.seconds.values())), small.failures + large.failures
        times = (small.percentile("api", 50), tails[-1], small.percentile("files", 95))
        yield f"| {run} | {count:,} | {dict(failures) or 0} | {' | '.join(f'{ms:,.1f} ms' for ms in times)} |"
    yield f"\nThe large job multiplies the API's 95th percentile by {tails[1] / tails[0]:.1f}."
    yield f"Its upload and first trees took {', '.join(f'{s:.1f} s' for s in large.seconds['api'][:3])}."
    tally = Tally()
    with treestep() as (url, server):
        megabytes = ", ".join(f"{used:.0f}" for used in asyncio.run(memory(url, server, tally)))
    yield f"\nMegabytes in use after each 1,000 of {REQUESTS:,} different trees: {megabytes}."
    yield f"Failed: {dict(tally.failures) or 0}."
