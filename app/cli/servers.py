"""The commands that keep running as servers, and the keys that callers of `serve` need."""

import gc
import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nucleate.cli.logs import start_log
from nucleate.cli.options import Commands, DataOption, SpaceOption, chosen_space, open_backend, settings_for
from nucleate.cli.output import Output, UsageError, note, say, table

if TYPE_CHECKING:
    from nucleate.streams.kafka.worker import Worker

PORT = 8765
SWITCH_SECONDS = 0.001
"""Beside a busy thread, each read from a socket waits this long for the interpreter: by default, 5 ms."""

commands = Commands()
keys = commands.group("keys", "Make, list and revoke the keys of `nucleate serve`.")


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = PORT,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a key.")] = "127.0.0.1",
    data: DataOption = None,
    space: Annotated[
        str | None,
        typer.Option(
            "--space", "-s", envvar="NUCLEATE_SPACE", help="What /mcp opens unless a caller names one."
        ),
    ] = None,
) -> None:
    """Serve the HTTP API, the signal stream and MCP until SIGTERM or Ctrl-C. It also runs the timers."""
    with _starting_up() as announce:
        from nucleate.http.server import HttpServer

        server = HttpServer(settings_for(data), host, port, space)
    announce(f"Serving on {server.url} {'with keys' if server.keyed else 'to this machine only'}.")
    server.run()
    if not server.started:
        raise typer.Exit(1)


@commands.command()
def mcp(
    space: SpaceOption = None,
    data: DataOption = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="TOOL", help="Switch a tool off. Repeat it, or use commas.")
    ] = None,
) -> None:
    """Be an MCP server for one space, on standard input and output. It also runs the timers."""
    import asyncio

    with _starting_up():
        from nucleate.mcp.server import serve_stdio
        from nucleate.memory import Memory
        from nucleate.schemas.decoding import require_name

    settings = settings_for(data)
    off = (*settings.mcp_without, *",".join(without or ()).replace(",", " ").split())
    with Memory(settings=settings) as memory:
        require_name(name := chosen_space(memory, space))
    asyncio.run(serve_stdio(settings.model_copy(update={"mcp_without": off}), name))


@commands.command()
def worker(
    space: SpaceOption = None,
    data: DataOption = None,
    heartbeat: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Touch this file every few seconds while healthy.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Serve /metrics, /healthz and /readyz here.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address for --port.")] = "127.0.0.1",
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Log what Faust and the clients say too.")
    ] = False,
) -> None:
    """Fold the cluster's events until SIGTERM or Ctrl-C. Start several to share the partitions."""
    import asyncio

    from nucleate import wiring
    from nucleate.schemas.contract import NucleateError

    settings, log = settings_for(None), logging.getLogger("nucleate")
    start_log(as_json=settings.log_format == "json", verbose=verbose)
    if data:
        log.warning("A worker keeps no folder, so --data is not used.")
    if space:
        log.warning("A worker folds every space of its partitions, so --space is not used.")
    instance = wiring.worker(settings, heartbeat)
    from nucleate.streams.kafka.health import serve_health

    with ExitStack() as stack:
        if port is not None:
            log.info(
                "Serving metrics on port %d", stack.enter_context(serve_health(host, port, instance.status))
            )
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            asyncio.run(_run_until_signalled(instance))
        except NucleateError as error:
            log.error("%s", error)
            raise typer.Exit(1) from None


@keys.with_json
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for.")] = "",
    space: Annotated[
        list[str] | None, typer.Option("--space", "-s", help="A space that it opens. Repeat it for more.")
    ] = None,
    all_spaces: Annotated[bool, typer.Option("--all-spaces", help="Those of the future too.")] = False,
    access: Annotated[
        Literal["calendar", "read", "write"], typer.Option(help="Each includes those before it.")
    ] = "write",
    data: DataOption = None,
) -> Output:
    """Print a new key, once. From the first key on, the server asks every caller for one."""
    from nucleate.schemas.decoding import require_name
    from nucleate.service import keys as stored

    if bool(space) == all_spaces:
        raise UsageError("Give either --space NAME or --all-spaces.")
    for each in space or ():
        require_name(each)
    with open_backend(data) as backend:
        key, secret = stored.create(
            backend.store, name, access, tuple(dict.fromkeys(space)) if space else None
        )
    _wait_for_servers()
    advice = partial(note, f"Keep it now: only its hash is stored. Its id is {key.id}.")
    return Output({"id": key.id, "key": secret} | key.model_dump(exclude={"digest"}), secret, advice)


@keys.with_json
def list_(data: DataOption = None) -> Output:
    """List the keys, without their secrets."""
    from nucleate.service import keys as stored

    with open_backend(data) as backend:
        found = stored.listed(backend.store)
    rows = [
        (
            key.id,
            key.name,
            key.access,
            ", ".join(map(repr, key.spaces or ())) or "all",
            key.created,
            key.revoked,
        )
        for key in found
    ]
    return Output(
        [{"id": key.id} | key.model_dump(exclude={"digest"}) for key in found],
        table(("id", "name", "access", "spaces", "created", "revoked"), rows, if_empty="No keys."),
    )


@keys.command()
def revoke(key: Annotated[str, typer.Argument(help="Its id or name.")], data: DataOption = None) -> None:
    """Revoke a key. Running servers stop taking it, and end its streams."""
    from nucleate.service import keys as stored

    with open_backend(data) as backend:
        revoked = stored.revoke(backend.store, key)
    _wait_for_servers()
    say(f"Revoked {revoked.id}.")


@contextmanager
def _starting_up() -> Iterator[Callable[[str], None]]:
    """Start the log, and yield a function that reports to the user.

    What the block creates lives as long as the process, so the garbage collector is told to skip it.
    """
    gc.disable()
    try:
        as_json = settings_for(None).log_format == "json"
        start_log(as_json=as_json)
        yield logging.getLogger("nucleate").info if as_json else note
    finally:
        gc.freeze()
        gc.enable()


async def _run_until_signalled(instance: "Worker") -> None:
    import asyncio

    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await instance.run(stop)


def _wait_for_servers() -> None:
    from nucleate.service.keys import REFRESH_SECONDS

    time.sleep(2 * REFRESH_SECONDS)
