"""`nucleate ingest`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, settings_for
from nucleate.cli.output import UsageError, console, note, print_json, say

if TYPE_CHECKING:
    from nucleate.ingest import Tally
    from nucleate.schemas import Reject

STDIN = Path("-")
SPACES_NAMED = 3


def ingest(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="- is standard input.")
    ] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    timezone: Annotated[str | None, typer.Option(help="The zone of events that name none.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Read JSON Lines, iCalendar or timeline files. --space is for the events that name no space."""
    from nucleate import wiring
    from nucleate.ingest import Ingest
    from nucleate.streams.purging.selection import import_name
    from nucleate.streams.sources import SourceError

    if not files and sys.stdin.isatty():
        raise UsageError("Name a file to read, or pipe one in.")
    paths, unreadable = files or [STDIN], 0
    with wiring.open_backend(settings_for(data)) as backend, _progress(paths) as advance:
        feeder = Ingest(backend.log, _report, advance)
        for path in paths:
            try:
                with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as stream:
                    name = "stdin" if path == STDIN else str(path)
                    feeder.feed(stream, name, space=space, timezone=timezone, imported=import_name(path))
            except (SourceError, OSError) as error:
                note(f"{path}: {error.strerror}" if isinstance(error, OSError) else str(error))
                unreadable += 1
        feeder.flush()
    _close(feeder.tally, unreadable, as_json=as_json)


def _report(reject: "Reject") -> None:
    note(f"{reject.origin}: {reject.reason}")


def _close(tally: "Tally", unreadable: int, *, as_json: bool) -> None:
    spaces = sorted(tally.spaces)
    if as_json:
        print_json(vars(tally) | {"spaces": spaces, "unreadable_files": unreadable})
    else:
        where = ", ".join(map(repr, spaces)) if len(spaces) <= SPACES_NAMED else f"{len(spaces)} spaces"
        counts = f"{tally.accepted} accepted, {tally.repeated} repeated, {tally.rejected} rejected"
        say(f"{counts}; {tally.signals} signals in {where}." if spaces else f"{counts}.")
    if tally.rejected or unreadable:
        raise typer.Exit(1)


@contextmanager
def _progress(paths: list[Path]) -> Iterator[Callable[[int], None]]:
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    total = sum(path.stat().st_size for path in paths) if all(map(Path.is_file, paths)) else None
    columns = ("Ingesting", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console(errors=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda size: bar.advance(task, size)
