"""How a route gets its reply: `await asked.reply(function, **params)`."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import fastapi
from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from treestep.app.query import QUERY, TABLE, Query, grouped
from treestep.app.tables import READING, Reading
from treestep.app.web.jobs.answers import Answer, Reply, about_nothing, about_study, about_table, about_upload
from treestep.app.web.jobs.planning import plan, plan_alone, plan_upload
from treestep.app.web.responding import respond
from treestep.engine import refuse_unknown


@dataclass(frozen=True)
class Asking:
    """A request about one table, with its settings checked."""

    request: Request
    query: Query

    async def reply(self, reply: Reply, /, **params: Any) -> Response:
        """Answer with `reply(study, **params)`."""
        return await self._run(partial(about_study, reply, self.query, params), self.query)

    async def table_reply(self, reply: Reply, /, **params: Any) -> Response:
        """Answer with `reply(source, **params)`, growing nothing."""
        query = Query(self.query.table, self.query.reading, test_table=self.query.test_table)
        return await self._run(partial(about_table, reply, query, params), query)

    async def file_reply(self, reply: Reply, /, **params: Any) -> Response:
        """Answer with `reply(study, data=body, **params)`."""
        data = await self.request.body()
        call = partial(about_study, reply, self.query, {**params, "data": data})
        return await self._run(call, self.query, data)

    async def _run(self, call: "partial[Answer]", query: Query, body: bytes = b"") -> Response:
        work = await run_in_threadpool(plan, call, query, pure=self.request.method == "GET", body=body)
        return await respond(self.request, work)


async def upload_reply(request: Request, reply: Reply, /, **params: Any) -> Response:
    """Answer with `reply(body, reading, **params)`."""
    reading = Reading.parse(_settings(request, READING))
    data = await request.body()
    work = await run_in_threadpool(plan_upload, partial(about_upload, reply, data, reading, params), data)
    return await respond(request, work)


async def plain_reply(request: Request, reply: Reply, /, *given: object, large: bool = False) -> Response:
    """Answer with `reply(*given)`, which reads no table. Large work runs in a process."""
    return await respond(request, plan_alone(partial(about_nothing, reply, given), large=large))


def _settings(request: Request, known: Collection[str]) -> dict[str, list[str]]:
    """The query's values, less those that the route declares for itself."""
    own = [param.alias for param in request.scope["route"].dependant.query_params]
    given = grouped(request.query_params.multi_items())
    refuse_unknown(given, [*known, *own])
    return {name: values for name, values in given.items() if name not in own}


async def _asking(request: Request, table: Annotated[str, fastapi.Query(description=TABLE.help)]) -> Asking:
    return Asking(request, Query.parse({"table": table, **_settings(request, QUERY)}))


Asked = Annotated[Asking, Depends(_asking)]
