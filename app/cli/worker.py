"""`nucleate worker`."""

import logging
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.logs import start_log
from nucleate.cli.options import DataOption, SpaceOption, settings_for

if TYPE_CHECKING:
    from nucleate.streams.kafka.worker import Worker

SWITCH_SECONDS = 0.001
"""Beside a busy thread, each read from a socket waits this long for the interpreter: by default, 5 ms."""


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
    running = wiring.worker(settings, heartbeat)
    from nucleate.streams.kafka.health import listening

    with ExitStack() as stack:
        if port is not None:
            log.info("Serving metrics on port %d", stack.enter_context(listening(host, port, running.status)))
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            asyncio.run(_until_signalled(running))
        except NucleateError as error:
            log.error("%s", error)
            raise typer.Exit(1) from None


async def _until_signalled(running: "Worker") -> None:
    import asyncio

    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await running.run(stop)
