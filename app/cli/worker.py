"""`nucleate worker`."""

import gc
import logging
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.options import DataOption, settings_for

if TYPE_CHECKING:
    from nucleate.streams.cluster.worker import Worker

NOISY_LIBRARIES = ("aiokafka", "faust", "mode", "neo4j", "asyncio")
YOUNG_OBJECTS = 100_000
"""Above what one batch allocates. At the default, 700, the collector walks each batch many times over."""


def quieten_libraries(level: int = logging.CRITICAL) -> None:
    """They write thousands of lines in a short outage, which Nucleate reports once."""
    for library in NOISY_LIBRARIES:
        logging.getLogger(library).setLevel(level)


def worker(
    data: DataOption = None,
    heartbeat: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Touch this file every few seconds while healthy.")
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Log what Faust and the clients say too.")
    ] = False,
) -> None:
    """Fold the cluster's events until SIGTERM or Ctrl-C. Start several to share the partitions."""
    import asyncio

    from nucleate import wiring

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("nucleate").setLevel(logging.INFO)
    quieten_libraries(logging.INFO if verbose else logging.CRITICAL)
    running = wiring.worker(settings_for(data), heartbeat)
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    asyncio.run(_until_signalled(running))


async def _until_signalled(running: "Worker") -> None:
    import asyncio

    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await running.run(stop)
