"""The options that commands share, and what they open."""

from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal
from zoneinfo import ZoneInfo

import typer

from nucleate.cli.output import UsageError

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Configuration
    from nucleate.settings import Settings

SPACES_NAMED = 10

SpaceOption = Annotated[
    str | None,
    typer.Option("--space", "-s", envvar="NUCLEATE_SPACE", help="Which memory.", show_default=False),
]
DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="FOLDER", help="Run embedded in this folder.", show_default="one for the user"
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def settings_for(data: Path | None) -> "Settings":
    """A folder that is named wins over a configured cluster, as it does for `Memory`."""
    from nucleate.settings import Settings

    if data is None:
        return Settings()
    from nucleate import wiring

    return wiring.embedded_in(data, Settings())


def open_memory(data: Path | None) -> "Memory":
    from nucleate.memory import Memory

    return Memory(settings=settings_for(data))


def chosen_space(memory: "Memory", space: str | None) -> str:
    """The space that was named, or else the only one, or else the default one."""
    from nucleate.importers.source import DEFAULT_SPACE

    if space is not None:
        return space
    names = [each.name for each in memory.spaces()]
    if len(names) > 1 and DEFAULT_SPACE not in names:
        more = " and more" if len(names) > SPACES_NAMED else ""
        raise UsageError(f"Choose a space with --space: {', '.join(map(repr, names[:SPACES_NAMED]))}{more}.")
    return names[0] if len(names) == 1 else DEFAULT_SPACE


def typed_moment(
    text: str, configuration: "Configuration", *, prefer: Literal["future", "past"] = "future"
) -> date:
    """A date or a time as it is written in a file, or as one says it: "friday 9am"."""
    from nucleate.language import find_times
    from nucleate.schemas.moments import read_moment

    try:
        return read_moment(text)
    except ValueError as error:
        now = datetime.now(ZoneInfo(configuration.timezone or "UTC"))
        found = find_times(text, now, day_first=configuration.day_first, prefer=prefer)
        if len(found) != 1:
            raise UsageError(str(error)) from None
    start = found[0].start
    if found[0].grain not in ("time", "part"):
        return start.date()
    if configuration.timezone and not configuration.timezone_guessed:
        return start
    # "9am" goes without an offset, so that it follows when the zone is set. "In 2 hours" is the same
    # moment in every zone.
    nearby = now.astimezone(timezone((now.utcoffset() or timedelta()) + timedelta(seconds=1)))
    elsewhere = find_times(text, nearby, day_first=configuration.day_first, prefer=prefer)
    return start if [each.start for each in elsewhere] == [start] else start.replace(tzinfo=None)
