"""Sends a job's answer, with its progress first if it is slow and the client reads lines."""

import asyncio
import gzip
from collections.abc import AsyncIterator
from contextlib import ExitStack
from functools import partial
from typing import Any
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from treestep.app.api.calls import Call
from treestep.app.api.responses import error_json, status_of
from treestep.app.core.json_text import to_json
from treestep.app.web.jobs.answers import JSON, Answer, Document, about_nothing
from treestep.app.web.jobs.planning import plan, plan_alone, plan_upload
from treestep.app.web.jobs.runner import Job, Runner, Work
from treestep.engine import InputError

LINES = "application/x-ndjson"
PROGRESS_SECONDS = 0.3


def _document(call: Call) -> Document:
    response = call()
    return Document(response.content, response.media_type, response.filename)


def _plan(call: Call) -> Work:
    job = partial(about_nothing, _document, (call,))
    if call.query:
        return plan(job, call.query, pure=call.cacheable, body=call.body)
    return plan_alone(job, large=call.heavy) if call.cacheable else plan_upload(job, call.body)


async def respond(request: Request, call: Call) -> Response:
    if call.route.quick:
        response = await run_in_threadpool(call)
        return Response(response.content, media_type=response.media_type)
    work = await run_in_threadpool(_plan, call)
    runner: Runner = request.app.state.runner
    if answer := runner.answers.get(work.key):
        return await _whole(request, answer)
    with ExitStack() as stack:
        job = stack.enter_context(runner.join(work))
        gone = asyncio.ensure_future(_disconnection(request))
        patience = PROGRESS_SECONDS if LINES in request.headers.get("accept", "") else None
        endings: list[asyncio.Future[Any]] = [job.task, gone]
        try:
            done, _ = await asyncio.wait(endings, timeout=patience, return_when="FIRST_COMPLETED")
        finally:
            gone.cancel()
        if job.task in done:
            return await _whole(request, job.task.result())
        if done:
            raise ClientDisconnect
        return _ProgressResponse(job, stack.pop_all())


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _whole(request: Request, answer: Answer) -> Response:
    headers = {"Vary": "Accept-Encoding"}
    if answer.filename:
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(answer.filename, safe='')}"
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(answer.gzipped, 200, {**headers, "Content-Encoding": "gzip"}, answer.media_type)
    return Response(await run_in_threadpool(gzip.decompress, answer.gzipped), 200, headers, answer.media_type)


class _ProgressResponse(StreamingResponse):
    """Stays in the job until the last line is sent or the client goes."""

    def __init__(self, job: Job, membership: ExitStack) -> None:
        # The header tells nginx to pass each line on at once.
        super().__init__(_lines(job), media_type=LINES, headers={"X-Accel-Buffering": "no"})
        self._membership = membership

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._membership:
            await super().__call__(scope, receive, send)


async def _lines(job: Job) -> AsyncIterator[bytes]:
    while not job.task.done():
        yield to_json(job.progress) + b"\n"
        await asyncio.wait([job.task], timeout=PROGRESS_SECONDS)
    try:
        answer = job.task.result()
        if answer.media_type != JSON:
            raise InputError(f"This reply is a file, so it cannot be sent as {LINES}.")
    except InputError as error:
        yield to_json({"status": status_of(error), **error_json(error)}) + b"\n"
    else:
        yield b'{"reply":%b}\n' % await run_in_threadpool(gzip.decompress, answer.gzipped)
