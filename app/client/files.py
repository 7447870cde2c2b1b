"""The caller's own files, for `save` and `restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from nucleate.operations.base import require_name
from nucleate.streams import saving
from nucleate.streams.saving.file import SavedSpaceError

CHUNK_BYTES = 256 * 1024


@contextmanager
def arriving(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and only its owner can read it."""
    try:
        if path.exists() and not path.is_file():
            raise SavedSpaceError(f"Cannot write {path}: it is not a regular file.")
        with NamedTemporaryFile(prefix=".nucleate-", dir=path.parent, delete=False) as file:
            try:
                yield file
                file.close()
                Path(file.name).replace(path)
            finally:
                file.close()
                Path(file.name).unlink(missing_ok=True)
    except OSError as error:
        raise SavedSpaceError(f"Cannot write {path}: {error.strerror}.") from error


def restored_as(path: Path, space: str | None) -> str:
    """The space to fill, once the file has been checked to its end."""
    with saving.opened(path) as saved:
        name = saved.space if space is None else space
    require_name(name)
    return name


def chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, CHUNK_BYTES), b"")
