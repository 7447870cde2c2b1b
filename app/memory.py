"""The Python door."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import UTC, date, datetime
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any, Literal, Self, get_args
from zoneinfo import ZoneInfo

from nucleate import wiring
from nucleate.graph.zones import instant
from nucleate.schemas import (
    AgendaItem,
    Concept,
    Configuration,
    Event,
    Intent,
    InvalidEventError,
    RankedIntent,
    Receipt,
    Signal,
    Snapshot,
    SpaceStats,
)
from nucleate.schemas.decoding import validate
from nucleate.schemas.errors import NucleateError
from nucleate.schemas.events import BaseEvent, Eagerness, Verdict
from nucleate.schemas.moments import read_moment
from nucleate.schemas.nodes import LIVE_CONCEPTS, LIVE_INTENTS, ConceptStatus, IntentStatus, Priority
from nucleate.settings import Settings
from nucleate.streams import saving
from nucleate.streams.log import Sent
from nucleate.streams.purging.selection import import_name

Publishable = Mapping[str, Any] | Event


class Memory:
    """Spaces that events are published to, and that intents, concepts and context are read from.

    With a `folder` it is embedded there. Without one, the settings choose the cluster or the user's
    own folder. Threads may share it. Reading changes nothing, and an unknown space reads as empty.
    """

    def __init__(
        self, folder: str | PathLike[str] | None = None, *, settings: Settings | None = None
    ) -> None:
        settings = settings or Settings()
        if folder is not None:
            settings = wiring.embedded_in(Path(folder), settings)
        self._lock = RLock()
        self._opened = ExitStack()
        self._backend: wiring.Backend | None = self._opened.enter_context(wiring.open_backend(settings))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._backend = None
            self._opened.close()

    def publish(self, events: Publishable | Iterable[Publishable]) -> Receipt:
        """Add events, and return once they are folded and durable.

        If one fails the schema, this raises a `ValueError` and stores none. A refusal that depends on
        what the space holds is listed in the receipt's `rejected`.
        """
        listed = [events] if isinstance(events, Mapping | BaseEvent | str | bytes) else events
        sent = [Sent(_checked(fields, index), f"events[{index}]") for index, fields in enumerate(listed)]
        with self._using() as backend:
            return backend.log.append(sent)

    def advance(self, space: str, to: datetime | None = None) -> Receipt:
        """Let time pass in a space, by default until now."""
        return self._command("tick", space, at=to or datetime.now(UTC))

    def rebuild(self, space: str) -> Receipt:
        """Fold a space again from its stored events. No old signal is repeated."""
        with self._reading(space) as backend:
            return Receipt() if backend.reader.head(space).empty else self._command("rebuild", space)

    def forget(
        self,
        space: str,
        event_id: str | Iterable[str] | None = None,
        *,
        thread: str | None = None,
        tag: str | None = None,
        imported: str | PathLike[str] | None = None,
        since: date | None = None,
        until: date | None = None,
    ) -> Receipt:
        """Remove the events that fit every selector that is given, and all that was derived from them.

        `imported` is a file that was ingested. The range is [since, until), with dates and naive times in
        the space's zone. An id that the space lacks, or selectors that nothing fits, are `rejected`.
        """
        with self._reading(space) as backend:
            return self._purge(
                "forget",
                space,
                events=[event_id] if isinstance(event_id, str) else event_id and list(event_id),
                thread=thread,
                tag=tag,
                imported=imported and import_name(imported),
                since=since,
                until=until,
                timezone=backend.reader.head(space).timezone or "UTC",
            )

    def erase(self, space: str) -> Receipt:
        """Remove all that a space holds. Only its counters stay, and it can be used again."""
        return self._purge("erase", space)

    def save(self, space: str, path: str | PathLike[str]) -> None:
        """Write a space's log to a file, which `restore` reads in either mode."""
        with self._reading(space) as backend:
            saving.save(backend.store, backend.reader.head(space), Path(path))

    def restore(self, path: str | PathLike[str], *, space: str | None = None) -> Receipt:
        """Fill an empty space from a saved file: by default, the space that was saved."""
        with saving.opened(Path(path)) as saved:
            name = saved.space if space is None else space
            with self._reading(name) as backend:
                saving.restore(backend.store, saved, name)
                return self._command("rebuild", name)

    def configure(
        self,
        space: str,
        *,
        timezone: str | None = None,
        day_first: bool | None = None,
        owner: str | None = None,
        assistant: str | None = None,
        eagerness: Eagerness | None = None,
        quiet_hours: str | None = None,
        daily_budget: int | None = None,
        nudges: bool | None = None,
    ) -> Configuration:
        """Change those of a space's settings that are given, from its next event on, and return them all."""
        reading = {"timezone": timezone, "day_first": day_first, "owner": owner, "assistant": assistant}
        speaking = {
            "eagerness": eagerness,
            "quiet_hours": quiet_hours,
            "daily_budget": daily_budget,
            "nudges": nudges,
        }
        with self._reading(space) as backend:
            if changes := {name: value for name, value in (reading | speaking).items() if value is not None}:
                self._command("configure", space, **changes)
            return backend.reader.configuration(space)

    def feedback(
        self,
        space: str,
        intent: str,
        verdict: Verdict,
        *,
        until: date | None = None,
        title: str | None = None,
        due: date | None = None,
        priority: Priority | None = None,
    ) -> Receipt:
        """Accept, dismiss, snooze (`until`), modify (`title`, `due`, `priority`) or finish an intent."""
        changes = {"until": until, "title": title, "due": due, "priority": priority}
        return self._command("feedback", space, intent=intent, verdict=verdict, **changes)

    def start(self, space: str, intent: str, *, agent: str | None = None) -> Receipt:
        """Claim an intent for an agent. It is rejected if another has."""
        return self._command("action", space, intent=intent, status="started", agent=agent)

    def report(
        self, space: str, intent: str, *, succeeded: bool, result: str | None = None, agent: str | None = None
    ) -> Receipt:
        """Say how work on an intent went: success closes it, and failure reopens it."""
        status = "succeeded" if succeeded else "failed"
        return self._command("action", space, intent=intent, status=status, result=result, agent=agent)

    def actions(self, space: str) -> list[RankedIntent]:
        """The intents that are open or in progress, ranked by urgency and importance."""
        with self._reading(space) as backend:
            return backend.reader.actions(space)

    def agenda(self, space: str, start: date, end: date) -> list[AgendaItem]:
        """The calendar's occurrences that overlap [start, end). Dates and naive times are in the space's zone."""
        with self._reading(space) as backend:
            zone = ZoneInfo(backend.reader.head(space).timezone or "UTC")
            return backend.reader.agenda(space, *(instant(read_moment(each), zone) for each in (start, end)))

    def spaces(self) -> list[SpaceStats]:
        """Every space with its statistics, by name."""
        with self._using() as backend:
            return [backend.reader.stats(head) for head in backend.reader.heads() if not head.empty]

    def intents(self, space: str, *, status: IntentStatus | Literal["live", "all"] = "live") -> list[Intent]:
        """Intents, soonest due first. The live ones are open, in progress or snoozed."""
        with self._reading(space) as backend:
            return backend.reader.intents(space, _wanted(status, get_args(IntentStatus), LIVE_INTENTS))

    def concepts(
        self, space: str, *, status: ConceptStatus | Literal["live", "all"] = "live"
    ) -> list[Concept]:
        """Concepts, densest first. The live ones are active or cooling."""
        with self._reading(space) as backend:
            return backend.reader.concepts(space, _wanted(status, get_args(ConceptStatus), LIVE_CONCEPTS))

    def context(self, space: str) -> Snapshot:
        """What an assistant should have in mind, as of the space's latest event or tick."""
        with self._reading(space) as backend:
            return backend.context(space)

    def signals(self, space: str, *, after: int = 0) -> list[Signal]:
        """The signals of the last 30 days whose `seq` is above `after`, in order."""
        with self._reading(space) as backend:
            return list(backend.reader.signals(space, after))

    def export(self, space: str) -> dict[str, list[dict[str, Any]]]:
        """The whole graph as `{"nodes": [...], "edges": [...]}`. The same log always gives the same."""
        with self._reading(space) as backend:
            return backend.reader.export(space)

    def _command(self, event_type: str, space: str, **fields: object) -> Receipt:
        event = validate({"type": event_type, "space": space, **fields})
        with self._using() as backend:
            return backend.log.append([Sent(event, event_type)])

    def _purge(self, event_type: str, space: str, **fields: object) -> Receipt:
        with self._using() as backend:
            receipt = self._command(event_type, space, **fields)
            if receipt.accepted:
                backend.retire_snapshot(space)
            return receipt

    @contextmanager
    def _using(self) -> Iterator[wiring.Backend]:
        with self._lock:
            if self._backend is None:
                raise NucleateError("This memory is closed.")
            yield self._backend

    @contextmanager
    def _reading(self, space: str) -> Iterator[wiring.Backend]:
        validate({"type": "tick", "space": space})
        with self._using() as backend:
            backend.log.catch_up(space)
            yield backend


def _checked(fields: object, index: int) -> Event:
    try:
        return validate(fields)
    except InvalidEventError as error:
        error.args = (f"events[{index}]: {error}",)
        raise


def _wanted(status: str, statuses: Collection[str], live: Collection[str]) -> Callable[[str], bool]:
    groups = {"live": live, "all": statuses} | {each: (each,) for each in statuses}
    if status not in groups:
        raise ValueError(f"There is no status {status!r}. Choose from {', '.join(groups)}.")
    return groups[status].__contains__
