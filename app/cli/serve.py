"""`nucleate serve`."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from nucleate.cli.logs import start_log
from nucleate.cli.options import DataOption, settings_for
from nucleate.cli.output import note

PORT = 8765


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
    with starting() as tell:
        from nucleate.http.server import Server

        server = Server(settings_for(data), host, port, space)
    tell(f"Serving on {server.url} {'with keys' if server.keyed else 'to this machine only'}.")
    server.run()
    if not server.started:
        raise typer.Exit(1)


@contextmanager
def starting() -> Iterator[Callable[[str], None]]:
    """Set up the log, and give a way to speak. What the block makes lasts, so it is never collected."""
    gc.disable()
    try:
        as_json = settings_for(None).log_format == "json"
        start_log(as_json=as_json)
        yield logging.getLogger("nucleate").info if as_json else note
    finally:
        gc.freeze()
        gc.enable()
