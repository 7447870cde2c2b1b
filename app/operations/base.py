"""What every operation needs: the backend, one thread at a time."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from functools import lru_cache
from threading import RLock
from zoneinfo import ZoneInfo

from nucleate.backend import Backend
from nucleate.graph.core.clock import instant
from nucleate.graph.curation.retention import expired
from nucleate.schemas import Receipt
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.decoding import validate
from nucleate.schemas.moments import read_moment
from nucleate.streams.core.log import Submission


class Operations:
    def __init__(self, backend: Backend) -> None:
        self._lock = RLock()
        self._backend: Backend | None = backend

    def _command(self, event_type: str, space: str, **fields: object) -> Receipt:
        event = validate({"type": event_type, "space": space, **fields})
        with self._using() as backend:
            return backend.log.append([Submission(event, event_type)])

    @contextmanager
    def _using(self) -> Iterator[Backend]:
        with self._lock:
            if self._backend is None:
                raise NucleateError("This memory is closed.")
            yield self._backend

    @contextmanager
    def _reading(self, space: str, *, expire: bool = True) -> Iterator[Backend]:
        """What is past the retention limit goes first, since no timer may be running."""
        require_name(space)
        with self._using() as backend:
            backend.log.catch_up(space)
            if expire:
                forget_expired(backend, space, time.time())
            if backend.search.outdated.shows_secrets(space):
                self._command("rebuild", space)
                backend.search.outdated.mark_safe(space)
            yield backend

    def _moment(self, space: str, moment: date) -> datetime:
        """A date or a naive time is in the space's zone."""
        with self._using() as backend:
            return instant(read_moment(moment), ZoneInfo(backend.reader.meta(space).timezone or "UTC"))


def forget_expired(backend: Backend, space: str, now: float) -> Receipt:
    """Enforce the space's retention limit as of `now`, in seconds since 1970."""
    receipt = Receipt()
    # A sweep's refold can close an intent, and so release the messages that it had spared.
    while command := expired(backend.reader.meta(space), now):
        receipt.add(done := backend.log.append([Submission(command, "retention")]))
        if done.rejected:
            raise NucleateError(f"The retention limit cannot be enforced: {done.rejected[0].reason}.")
        backend.retire_snapshot(space)
        backend.search.drop(space)
    return receipt


@lru_cache(maxsize=1024)
def require_name(space: str) -> None:
    validate({"type": "tick", "space": space})


def within(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise ValueError(f"{name} is {value}, and must be from {least:,} to {most:,}.")


def wanted(status: str, statuses: Collection[str], live: Collection[str]) -> Callable[[str], bool]:
    groups = {"live": live, "all": statuses} | {each: (each,) for each in statuses}
    if status not in groups:
        raise ValueError(f"There is no status {status!r}. Choose from {', '.join(groups)}.")
    return groups[status].__contains__
