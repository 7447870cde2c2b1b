"""What every operation needs: the backend, one thread at a time."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING

from nucleate.schemas import Receipt
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.decoding import require_name

if TYPE_CHECKING:
    from nucleate.backend import Backend


class OperationsBase:
    _lock: RLock
    _backend: "Backend | None"

    def _command(self, event_type: str, space: str, **fields: object) -> Receipt:
        with self._using() as backend:
            return backend.command(event_type, space, **fields)

    @contextmanager
    def _using(self) -> Iterator["Backend"]:
        with self._lock:
            if self._backend is None:
                raise NucleateError("This memory is closed.")
            yield self._backend

    @contextmanager
    def _reading(self, space: str, *, expire: bool = True) -> Iterator["Backend"]:
        require_name(space)
        with self._using() as backend:
            backend.prepare_read(space, expire=expire)
            yield backend


def require_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise ValueError(f"{name} is {value}, and must be from {least:,} to {most:,}.")


def statuses_named(status: str, statuses: Collection[str], live: Collection[str]) -> Collection[str]:
    groups = {"live": live, "all": statuses} | {each: (each,) for each in statuses}
    if status not in groups:
        raise ValueError(f"There is no status {status!r}. Choose from {', '.join(groups)}.")
    return groups[status]
