"""The `nucleate` command."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from nucleate.cli import (
    backup,
    browsing,
    curating,
    decisions,
    enriching,
    forgetting,
    knowledge,
    reading,
    recalling,
    steering,
)
from nucleate.cli.configure import configure
from nucleate.cli.cursor import cursor
from nucleate.cli.demo import demo
from nucleate.cli.doctor import doctor
from nucleate.cli.generate import generate
from nucleate.cli.ingest import ingest
from nucleate.cli.keys import keys
from nucleate.cli.mcp import mcp
from nucleate.cli.output import note
from nucleate.cli.partitions import partitions
from nucleate.cli.rebuild import rebuild
from nucleate.cli.replay import replay
from nucleate.cli.schema import schema
from nucleate.cli.serve import serve
from nucleate.cli.setup import setup
from nucleate.cli.source import source
from nucleate.cli.stopping import handling_stop
from nucleate.cli.watch import watch
from nucleate.cli.worker import worker

WITH_TEMPORARY_FILES = ("save", "backup", "replay", "source", "demo")

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

for _command in (
    demo,
    ingest,
    setup,
    serve,
    mcp,
    worker,
    generate,
    doctor,
    reading.spaces,
    reading.intents,
    reading.concepts,
    reading.context,
    reading.actions,
    reading.agenda,
    recalling.recall,
    recalling.prompt,
    recalling.adjacent,
    browsing.browse,
    browsing.show,
    browsing.history,
    curating.merge,
    curating.rename,
    curating.unlink,
    curating.alias,
    curating.review,
    steering.feedback,
    steering.start,
    steering.report,
    configure,
    knowledge.facts,
    knowledge.correct,
    knowledge.state,
    knowledge.pin,
    knowledge.unpin,
    decisions.decide,
    decisions.weigh,
    decisions.constrain,
    decisions.outcome,
    decisions.handover,
    decisions.narrative,
    decisions.check,
    decisions.depth,
    enriching.ask,
    enriching.enrich,
    watch,
    reading.export,
    replay,
    rebuild,
    forgetting.forget,
    forgetting.erase,
    backup.save,
    backup.backup,
    backup.restore,
    partitions,
    schema,
):
    app.command()(_command)
app.add_typer(source, name="source")
app.add_typer(keys, name="keys")
app.add_typer(cursor, name="cursor")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("nucleate"))
        raise typer.Exit


@app.callback()
def _nucleate(
    context: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Read settings from this file.", show_default="the user's own"),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A proactive memory for assistants.

    It runs embedded in a folder, unless NUCLEATE_KAFKA, NUCLEATE_NEO4J and NUCLEATE_REDIS select a cluster.
    --data always means the embedded mode.
    """
    if config:
        os.environ["NUCLEATE_CONFIG"] = str(config.expanduser().absolute())
    if context.invoked_subcommand in WITH_TEMPORARY_FILES:
        context.with_resource(handling_stop())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="nucleate")
    except Exception as error:
        from nucleate.schemas.contract import NucleateError

        if not isinstance(error, NucleateError | ValueError):
            raise
        note(f"nucleate: {error}")
        sys.exit(1)
