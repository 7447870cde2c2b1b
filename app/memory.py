"""The Python door."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack
from datetime import UTC, datetime
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Self

from nucleate import wiring
from nucleate.backend import Backend
from nucleate.operations.base import forget_expired, within
from nucleate.operations.decisions import DecisionOperations
from nucleate.operations.enriching import ModelOperations
from nucleate.operations.graph import GraphOperations
from nucleate.operations.intents import IntentOperations
from nucleate.operations.knowledge import KnowledgeOperations
from nucleate.operations.showing import ShowingOperations
from nucleate.operations.spaces import SpaceOperations
from nucleate.schemas import Event, InvalidEventError, Receipt, Reject, Signal, limits
from nucleate.schemas.decoding import validate
from nucleate.schemas.events import BaseEvent
from nucleate.settings import Settings
from nucleate.streams.core.log import Submission

Publishable = Mapping[str, Any] | Event


class Memory(
    IntentOperations,
    GraphOperations,
    ModelOperations,
    KnowledgeOperations,
    DecisionOperations,
    SpaceOperations,
    ShowingOperations,
):
    """Spaces that events are published to, and that intents, concepts and context are read from.

    With a `folder` it is embedded there. Without one, the settings choose the cluster or the user's
    own folder. Threads may share it. An unknown space reads as empty. Reading changes nothing, except
    that it first forgets what is past the space's retention limit.
    """

    def __init__(
        self, folder: str | PathLike[str] | None = None, *, settings: Settings | None = None
    ) -> None:
        settings = settings or Settings()
        if folder is not None:
            settings = wiring.embedded_in(Path(folder), settings)
        self._opened = ExitStack()
        super().__init__(self._opened.enter_context(self._open(settings)))

    def _open(self, settings: Settings) -> AbstractContextManager[Backend]:
        return wiring.open_backend(settings)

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
        sent = checked(events)
        with self._using() as backend:
            return backend.log.append(sent)

    def send(self, events: Publishable | Iterable[Publishable]) -> list[str]:
        """Add events, and return their ids once they are durable. On a cluster, a worker folds them later.

        Embedded, the id of a refused event is left out. In both modes `rejects` says what was refused.
        """
        sent = checked(events)
        with self._using() as backend:
            return backend.log.send(sent)

    def rejects(self, space: str, event_id: str | None = None) -> list[Reject]:
        """What the space refused in the last 30 days and why, oldest first: all of it, or one event."""
        with self._reading(space) as backend:
            return [each for each in backend.reader.rejects(space) if event_id in (None, each.event_id)]

    def advance(self, space: str, to: datetime | None = None) -> Receipt:
        """Let time pass in a space, by default until now. Messages past its retention limit are forgotten.

        A time in the future is only simulated, so it forgets nothing early.
        """
        with self._using() as backend:
            receipt = self._command("tick", space, at=to, simulated=to is not None)
            if last_tick := backend.reader.meta(space).last_tick:
                receipt.add(forget_expired(backend, space, min(last_tick, datetime.now(UTC)).timestamp()))
            return receipt

    def signals(self, space: str, *, after: int = 0, limit: int | None = None) -> list[Signal]:
        """The signals of the last 30 days whose `seq` is above `after`, in order: all, or the first few."""
        within("after", after, 0, limits.SEQ)
        within("limit", limit or 0, 0, limits.SEQ)
        with self._reading(space) as backend:
            return list(islice(backend.reader.signals(space, after), limit))


def checked(events: Publishable | Iterable[Publishable]) -> list[Submission]:
    """One event or many, once every one has passed the schema."""
    listed = [events] if isinstance(events, Mapping | BaseEvent | str | bytes) else events
    return [Submission(_checked(fields, index), f"events[{index}]") for index, fields in enumerate(listed)]


def _checked(fields: object, index: int) -> Event:
    try:
        return validate(fields)
    except InvalidEventError as error:
        error.args = (f"events[{index}]: {error}",)
        raise
