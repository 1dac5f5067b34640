import asyncio
import gzip
import json
import pickle
import socket
import webbrowser
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Annotated
from urllib.parse import urlencode

import typer

from treestep.app.cli.commands import FILE_HELP, Given, TestTable, is_example, read_file, with_flags
from treestep.app.core.importing import importing
from treestep.app.core.terminal import note, printable, show
from treestep.app.examples import FIRST_EXAMPLE
from treestep.app.query import SETTINGS, Query
from treestep.app.study import keep_source
from treestep.app.tables import keep_table, open_table, read_table, store_table, with_test_rows
from treestep.app.web.hosting import USUAL_PORT, Hosting, checked_public_url, is_loopback, listen
from treestep.app.web.jobs.answers import about_nothing
from treestep.app.web.jobs.planning import MOST_THREAD_BYTES
from treestep.app.web.jobs.processes import Processes
from treestep.app.web.system import loop_setting, raise_open_files_limit
from treestep.engine import Settings


@with_flags(SETTINGS)
def command(
    given: Given,
    file: Annotated[str | None, typer.Argument(help=FILE_HELP, metavar="FILE")] = None,
    lan: Annotated[
        bool, typer.Option("--lan", help="Serve a class on the local network, and print its address.")
    ] = False,
    host: Annotated[str | None, typer.Option(help="The address to listen on, in place of 127.0.0.1.")] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help=f"By default {USUAL_PORT}, or the next that is free.")
    ] = None,
    public_url: Annotated[str | None, typer.Option(help="The address of a reverse proxy in front.")] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    workers: Annotated[int, typer.Option(min=1, max=64, help="How many processes answer requests.")] = 1,
    test_table: TestTable = None,
) -> None:
    """Open the explorer in a browser. `treestep FILE` is short for this."""
    public_url = public_url and checked_public_url(public_url)
    raise_open_files_limit()
    opening = (file or FIRST_EXAMPLE, given, test_table)
    # One worker can inherit the process that has read a large file, so that it is read only once.
    processes = Processes() if workers == 1 and file and _is_large(Path(file)) else None
    if processes:
        link, notes = asyncio.run(_link_in(processes, opening))
    else:
        link, notes = _link(*opening) if file or given or test_table else ("", [])
    for text in notes:
        note(f"Note: {printable(text)}")
    host = host or ("0.0.0.0" if lan else "127.0.0.1")
    with listen(host, port) as listener:
        hosting = Hosting(host, listener.getsockname()[1], public_url)
        announce(hosting, link)
        if not no_open:
            # The socket is listening, so the browser waits for the server and starts up meanwhile.
            Thread(target=webbrowser.open, args=[hosting.own_address + link], daemon=True).start()
        _run(hosting, listener, workers, processes)


def _is_large(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > MOST_THREAD_BYTES


async def _link_in(processes: Processes, opening: tuple[object, ...]) -> tuple[str, list[str]]:
    """The server's libraries load meanwhile."""
    answer, _ = await asyncio.gather(
        processes.run(pickle.dumps(partial(about_nothing, _link, opening)), None, lambda _: None),
        asyncio.to_thread(_import_server),
    )
    link, notes = json.loads(gzip.decompress(answer.gzipped))
    return link, notes


def _import_server() -> None:
    with importing():
        for name in ("uvicorn", "treestep.app.web.application", "treestep.app.web.api"):
            import_module(name)
        import_module("treestep.app.api").routers()


def _link(file: str, given: Given, test_table: Path | None) -> tuple[str, list[str]]:
    """Store the files, and give the query that opens them and the notes. Bad input is refused here."""
    query = Query.parse({"table": file, **given})
    upload = None if is_example(file) else read_file(file)
    source = read_table(*upload, query.reading) if upload else open_table(file, query.reading)
    Settings.resolve(dict(query.growing), source.table.task)
    tables = {}
    if test_table is not None:
        second = read_file(test_table)
        with_test_rows(source, *second)
        tables["test_table"] = store_table(*second)
    table = keep_table(upload[0], source) if upload else file
    keep_source(table, query.reading, source)
    return "?" + urlencode({"table": table, **tables, **given}, doseq=True), list(source.notes)


def announce(hosting: Hosting, link: str) -> None:
    show(f"treestep is at {hosting.own_address}{link}")
    addresses = hosting.addresses()
    for position, (url, adapter) in enumerate(addresses):
        which = f"  ({printable(adapter)})" if len(addresses) > 1 else ""
        show(f"{'           or' if position else 'Students open'} {url}{link}{which}")
    if not addresses and not is_loopback(hosting.host):
        note("This computer is on no network, so nobody else can reach it yet.")
    note("Press Ctrl+C to stop.")


def _run(hosting: Hosting, listener: socket.socket, workers: int, processes: Processes | None) -> None:
    # Imported late, so that the address is printed and the browser starts before these load.
    import uvicorn
    from uvicorn.supervisors import Multiprocess

    from treestep.app.web.application import create_app

    config = uvicorn.Config(
        partial(create_app, hosting, processes, warm=True),
        factory=True,
        workers=workers,
        loop=loop_setting(workers),
        log_level="warning",
        ws="none",
        server_header=False,
        timeout_keep_alive=75,
        # A worker that is slow to answer on a busy machine is not dead.
        timeout_worker_healthcheck=60,
        timeout_graceful_shutdown=2,
    )
    if workers > 1:
        Multiprocess(config, [listener]).run()
    else:
        uvicorn.Server(config).run([listener])
