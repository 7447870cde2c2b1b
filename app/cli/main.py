"""The `nucleate` command."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

from nucleate.cli import decisions, facts, graph, intents, operating, recall, servers, spaces, start
from nucleate.cli.logs import quieten_libraries
from nucleate.cli.options import handling_stop
from nucleate.cli.output import note

WITH_TEMPORARY_FILES = ("save", "backup", "replay", "source", "demo")


PANELS = {
    "Get started": start.commands,
    "Intents and the calendar": intents.commands,
    "Recall": recall.commands,
    "Facts and notes": facts.commands,
    "Decisions": decisions.commands,
    "Spaces": spaces.commands,
    "The graph": graph.commands,
    "Servers": servers.commands,
    "Operating": operating.commands,
}


class PanelledHelp(TyperGroup):
    """Lists the commands by panel. Typer's own panels need Rich, which is slow to import and reads markup."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, panel in PANELS.items():
            names = get_group(panel).commands
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), _summary(self.commands[name].help)) for name in names]
                )


def _summary(description: str | None) -> str:
    """The first sentence."""
    return " ".join((description or "").split()).partition(". ")[0].removesuffix(".") + "."


app = typer.Typer(
    cls=PanelledHelp,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _panel in PANELS.values():
    app.add_typer(_panel)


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
    quieten_libraries()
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
