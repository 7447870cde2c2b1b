"""The Python door."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Self

from nucleate import wiring
from nucleate.backend import Backend
from nucleate.operations import Operations
from nucleate.schemas import Receipt
from nucleate.schemas.decoding import Publishable, validate_all
from nucleate.schemas.saved_file import SavedSpace, opened
from nucleate.settings import Settings
from nucleate.streams.backup import saved_space
from nucleate.streams.core.log import Submission


class Memory(Operations):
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
        self._connect(wiring.open_backend(settings))

    def _connect(self, opening: AbstractContextManager[Backend]) -> None:
        self._lock, self._opened = RLock(), ExitStack()
        self._backend = self._opened.enter_context(opening)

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
        sent = submissions(events)
        with self._using() as backend:
            return backend.log.append(sent)

    def send(self, events: Publishable | Iterable[Publishable]) -> list[str]:
        """Add events, and return their ids once they are durable. On a cluster, a worker folds them later.

        Embedded, the id of a refused event is left out. In both modes `rejects` says what was refused.
        """
        sent = submissions(events)
        with self._using() as backend:
            return backend.log.send(sent)

    def save(self, space: str, path: str | PathLike[str]) -> None:
        """Write a space's log to a file, which `restore` reads in either mode."""
        with self._reading(space) as backend:
            saved_space.save(backend.store, backend.reader.meta(space), Path(path))

    def restore(self, path: str | PathLike[str], *, space: str | None = None) -> Receipt:
        """Fill an empty space from a saved file: by default, the space that was saved."""
        with opened(Path(path), saved_space.event_in) as saved:
            return self._restore(saved, saved.space if space is None else space)

    def _restore(self, saved: SavedSpace, space: str) -> Receipt:
        with self._reading(space) as backend:
            saved_space.restore(backend.store, saved, space)
            return backend.command("rebuild", space)


def submissions(events: Publishable | Iterable[Publishable]) -> list[Submission]:
    """The events, once all have passed the schema, each with its index for a reject to name."""
    return [Submission(event, f"events[{index}]") for index, event in enumerate(validate_all(events))]
