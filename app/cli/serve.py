"""`nucleate serve`."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from nucleate.cli.options import DataOption, settings_for
from nucleate.cli.output import note
from nucleate.cli.worker import NOISY_LIBRARIES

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
    with starting():
        from nucleate.http.server import Server

        server = Server(settings_for(data), host, port, space)
    note(f"Serving on {server.url} {'with keys' if server.keyed else 'to this machine only'}.")
    server.run()
    if not server.started:
        raise typer.Exit(1)


@contextmanager
def starting() -> Iterator[None]:
    """Set up the log. What the block makes lasts, so the garbage collector need never look at it."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("nucleate").setLevel(logging.INFO)
    for library in NOISY_LIBRARIES:
        logging.getLogger(library).setLevel(logging.CRITICAL)
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
