"""The embedded mode's guess at the owner's zone. It goes on the log, so the fold never asks the machine."""

from collections.abc import Callable

from nucleate.graph.core.log import LoggedEvent
from nucleate.schemas import Calendar, Configure, Feedback, Signal
from nucleate.schemas.moments import read_zone
from nucleate.streams.core.unit_of_work import FoldError, UnitOfWork

UTC_NAMES = frozenset(("UTC", "UCT", "Universal", "Zulu", "GMT", "GMT0", "GMT+0", "GMT-0", "Greenwich"))


def machine_zone() -> str | None:
    """None for a zone with no IANA name, and for UTC, which servers are set to wherever their users are."""
    import tzlocal

    try:
        name = read_zone(str(tzlocal.reload_localzone()))
    except (LookupError, OSError, ValueError):
        return None
    return None if name.removeprefix("Etc/") in UTC_NAMES else name


def append_zone_guess(unit: UnitOfWork, logged: LoggedEvent, guess: Callable[[], str | None]) -> list[Signal]:
    """Put the guess before an accepted event that needs a zone, unless the space has one or a guess."""
    meta, event = unit.space.meta, logged.event
    if meta.timezone or meta.guessed_zone or meta.refolding:
        return []
    # A calendar's own zone would become the guess, and the machine's is the better one.
    needed = isinstance(event, Calendar) or (
        not event.timezone and (event.in_graph or isinstance(event, Configure | Feedback))
    )
    if not (needed and (zone := guess())):
        return []
    command = Configure(space=meta.name, timezone=zone, guessed=True)
    try:
        return unit.append(LoggedEvent.arrived(command, logged.received, f"machine:{meta.position}"))
    except FoldError as error:
        # The processor looks for the failed event in its batch, which the guess is no part of.
        error.logged = logged
        raise
