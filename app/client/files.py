"""The caller's own files, for `save` and `restore`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nucleate.operations.base import require_name
from nucleate.streams.backup.saved_file import opened

CHUNK_BYTES = 256 * 1024


def restored_as(path: Path, space: str | None) -> str:
    """The space to fill, once the file has been checked to its end."""
    with opened(path) as saved:
        name = saved.space if space is None else space
    require_name(name)
    return name


def chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, CHUNK_BYTES), b"")
