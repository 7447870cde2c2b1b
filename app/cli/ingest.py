"""`nucleate ingest`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, settings_for
from nucleate.cli.output import UsageError, console, note, print_json, say

if TYPE_CHECKING:
    from nucleate.backend import Backend
    from nucleate.importers.ingest import IngestCounts, Progress
    from nucleate.importers.source import DateOrder, SpaceDefaults
    from nucleate.schemas import Reject

STDIN = Path("-")
SPACES_NAMED = 3


def ingest(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Files, zips or folders. - is standard input."),
    ] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    me: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Your name in the chats. It can be repeated.")
    ] = None,
    timezone: Annotated[str | None, typer.Option(help="The zone of local times.")] = None,
    day_first: Annotated[bool, typer.Option("--day-first", help="3/4/25 is 3 April.")] = False,
    month_first: Annotated[bool, typer.Option("--month-first", help="3/4/25 is 4 March.")] = False,
    year_first: Annotated[bool, typer.Option("--year-first", help="25/3/4 is 4 March.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Read chat exports, calendars, Markdown notes or JSON events. --space is for records that name none."""
    from nucleate import wiring
    from nucleate.importers import Hints, SourceError
    from nucleate.importers.ingest import Ingester

    if not files and sys.stdin.isatty():
        raise UsageError("Name a file to read, or pipe one in.")
    order = _date_order({"day": day_first, "month": month_first, "year": year_first})
    paths, unreadable = files or [STDIN], 0
    with wiring.open_backend(settings_for(data)) as backend, _progress(paths) as progress:
        names = tuple(filter(None, map(str.strip, me or ())))
        hints = Hints(names, order, partial(_space_defaults, backend, space), note)
        ingester = Ingester(backend, progress, space=space, timezone=timezone, hints=hints)
        for path in paths:
            try:
                if path == STDIN:
                    ingester.feed(sys.stdin.buffer, "stdin", str(STDIN))
                else:
                    ingester.feed_path(path)
            except (SourceError, OSError) as error:
                note(f"{path}: {error.strerror}" if isinstance(error, OSError) else str(error))
                unreadable += 1
        ingester.flush()
    _print_result(ingester.counts, unreadable, as_json=as_json)


def _date_order(flags: dict["DateOrder", bool]) -> "DateOrder | None":
    if len(given := [order for order, is_given in flags.items() if is_given]) > 1:
        raise UsageError("Give only one of --day-first, --month-first and --year-first.")
    return next(iter(given), None)


def _space_defaults(backend: "Backend", space: str | None) -> "SpaceDefaults":
    from nucleate.importers.source import DEFAULT_SPACE, SpaceDefaults

    configuration = backend.reader.configuration(space or DEFAULT_SPACE)
    guessed = configuration.timezone_guessed or not configuration.timezone
    return SpaceDefaults(configuration.timezone or backend.machine_zone(), configuration.owner, guessed)


def _report(reject: "Reject") -> None:
    note(f"{reject.origin}: {reject.reason}")


def _print_result(counts: "IngestCounts", unreadable: int, *, as_json: bool) -> None:
    spaces = sorted(counts.spaces)
    if as_json:
        print_json(vars(counts) | {"spaces": spaces, "unreadable_files": unreadable})
    else:
        where = ", ".join(map(repr, spaces)) if len(spaces) <= SPACES_NAMED else f"{len(spaces)} spaces"
        summary = f"{counts.accepted} accepted, {counts.repeated} repeated, {counts.rejected} rejected"
        say(f"{summary}; {counts.signals} signals in {where}." if spaces else f"{summary}.")
        if counts.changed:
            note(f"{counts.changed} of the repeated differ from their first version, which is kept.")
    if counts.rejected or unreadable:
        raise typer.Exit(1)


@contextmanager
def _progress(paths: list[Path]) -> Iterator["Progress"]:
    from rich import progress

    from nucleate.importers.ingest import Progress

    total = sum(path.stat().st_size for path in paths) if all(map(Path.is_file, paths)) else None
    with progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,.0f}"),
        console=console(errors=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as bar:
        # An export is read to its end before its first message is folded.
        reading, folding = bar.add_task("Read", total=total), bar.add_task("Events", total=None)
        yield Progress(_report, partial(bar.advance, reading), partial(bar.advance, folding))
