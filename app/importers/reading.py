"""The ways in: a stream, or a folder."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from nucleate.importers.bundles import read_bundle, read_file
from nucleate.importers.hints import NO_HINTS, Hints
from nucleate.importers.places import OnDisk, files_under
from nucleate.importers.source import Import, ImportedRecord, Source
from nucleate.importers.staging import staged
from nucleate.schemas import InvalidEventError
from nucleate.schemas.decoding import validate


def read_events(
    stream: BinaryIO,
    name: str,
    *,
    space: str | None = None,
    timezone: str | None = None,
    hints: Hints = NO_HINTS,
    path: Path | None = None,
) -> Iterator[ImportedRecord]:
    """Yield each record of a file or pipe as an event, or as the reason why it is none.

    `space` and `timezone` are for records that name none. `path` is where the stream lies on disk.
    Iterating raises `SourceError` when the file cannot be read at all, or not to its end.
    """
    source = Source(stream, name, Import(name, space, timezone, hints), OnDisk(path) if path else None)
    _check_options(source)
    yield from _noting_emptiness(source, staged(source, read_file(source)))


def read_folder(
    folder: Path, *, space: str | None = None, timezone: str | None = None, hints: Hints = NO_HINTS
) -> Iterator[ImportedRecord]:
    """Like `read_events`, for all the files under a folder as one import."""
    source = Source(BytesIO(), str(folder), Import(str(folder), space, timezone, hints))
    _check_options(source)
    members = (OnDisk(each) if isinstance(each, Path) else each for each in files_under(folder))
    yield from _noting_emptiness(source, staged(source, read_bundle(source, members)))


def _noting_emptiness(source: Source, records: Iterator[ImportedRecord]) -> Iterator[ImportedRecord]:
    if first := next(records, None):
        yield first
        yield from records
    else:
        source.note("it is empty, or holds only notices and media")


def _check_options(source: Source) -> None:
    for option, value in source.defaults.items():
        try:
            validate({"type": "tick", "space": "any", option: value})
        except InvalidEventError as error:
            raise source.error(f"--{option} cannot be used: {error}") from None
