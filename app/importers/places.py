"""Where a file lies, on disk or in a zip. Exports keep names and dates beside their messages."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import BinaryIO

CLUTTER = frozenset({"__MACOSX", "node_modules"})


class Place(ABC):
    name: str
    """For messages."""

    path: PurePath
    """Absolute. A zip counts as a folder."""

    @abstractmethod
    def open(self) -> AbstractContextManager[BinaryIO]: ...

    @abstractmethod
    def modified(self) -> datetime:
        """Without an offset if only the local time is known."""

    @abstractmethod
    def at(self, path: PurePath) -> "Place | None":
        """Another file of the same disk or zip, if it exists."""


class OnDisk(Place):
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.path = Path(os.path.normpath(path.absolute()))
        self._file = path

    def open(self) -> BinaryIO:
        return self._file.open("rb")

    def modified(self) -> datetime:
        return datetime.fromtimestamp(int(self._file.stat().st_mtime), UTC)

    def at(self, path: PurePath) -> Place | None:
        return OnDisk(Path(path)) if Path(path).is_file() else None


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def files_under(folder: Path) -> Iterator[Path | OSError]:
    """In the order of their names. Links to folders are not followed, so there are no cycles."""
    failures: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        yield from filter(Path.is_file, (Path(parent, name) for name in sorted(names) if not is_hidden(name)))
    yield from failures
