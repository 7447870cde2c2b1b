"""The caller's own files: writing one that holds users' text, and naming one that was ingested."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import EINVAL
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from nucleate.schemas import limits

OWNER_ONLY = 0o600
STDIN = "-"


@contextmanager
def private_file(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole or not at all, and only its owner can read it, whatever was there before.

    It has no name until it is whole, so the system removes it if the process dies.
    """
    # /dev/stdout is a link, and looks like a regular file when the output is redirected to one.
    if (path.exists() and not path.is_file()) or path.parent == Path("/dev"):
        raise OSError(EINVAL, "it is not a regular file")
    with _unnamed(path.parent) as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
        if _linked(stream, path):
            return
        # Only a rename replaces a file in one step, and it needs a name to start from.
        temporary = path.with_name(f".nucleate-{secrets.token_hex(8)}")
        try:
            if not _linked(stream, temporary):
                _copy(stream, temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def _unnamed(folder: Path) -> BinaryIO:
    """Only on Linux, and not on all its file systems, can such a file be given a name afterwards."""
    if sys.platform == "linux":
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, OWNER_ONLY), "w+b")
    return TemporaryFile(dir=folder)


def _linked(stream: BinaryIO, path: Path) -> bool:
    try:
        # The source is absolute, so its descriptor only makes Python call linkat, which follows the link.
        os.link(f"/proc/self/fd/{stream.fileno()}", path, src_dir_fd=stream.fileno())
    except (OSError, NotImplementedError):
        return False
    return True


def _copy(stream: BinaryIO, path: Path) -> None:
    stream.seek(0)
    with open(path, "xb", opener=partial(os.open, mode=OWNER_ONLY)) as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        os.fsync(copy.fileno())


def import_name(path: str | os.PathLike[str]) -> str:
    """What a file's events are recorded under, however its path is spelled. It need not exist."""
    name = STDIN if os.fspath(path) == STDIN else str(Path(path).expanduser().resolve())
    return name.encode(errors="backslashreplace").decode()[-limits.LABEL_CHARACTERS :]
