"""The entry points: read a stream, a zip or a folder as one import."""

import os
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePath
from typing import BinaryIO

from nucleate.importers.archive import ZIP_MAGIC, is_hidden, members_of
from nucleate.importers.json_exports import refuse_if_cut_off
from nucleate.importers.messages import Records
from nucleate.importers.registry import EVENT_FORMATS, KNOWN_FORMATS, OPENING_LINES, SUFFIXES, choose_reader
from nucleate.importers.source import (
    FileLocation,
    Hints,
    ImportedRecord,
    ImportJob,
    Source,
    SourceError,
    UnknownFormatError,
)
from nucleate.importers.staging import messages_to_events
from nucleate.schemas import InvalidEventError
from nucleate.schemas.decoding import validate

NO_HINTS = Hints()
COMPRESSED = {
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"BZh91AY": "bzip2",
    b"7z\xbc\xaf": "7z",
    b"Rar!\x1a": "RAR",
}
EVENT_MARKERS = re.compile(rb'"type"\s*:\s*"(?:chat|calendar|activity)"|"timeline_id"')
COMPANIONS = re.compile(
    r"(?:org_)?users?|channels?|groups|dms|mpims|index|integration_logs|canvases|lists|projects|memories"
    r"|message_feedback|model_comparisons|shared_conversations"
)
"""JSON files that come with an export and never hold messages, so that skipping them needs no remark."""

FILES_NAMED = 3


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
    source = Source(stream, name, ImportJob(name, space, timezone, hints), DiskFile(path) if path else None)
    return _run_import(source, _read_file(source))


def read_folder(
    folder: Path, *, space: str | None = None, timezone: str | None = None, hints: Hints = NO_HINTS
) -> Iterator[ImportedRecord]:
    """Like `read_events`, for all the files under a folder as one import."""
    source = Source(BytesIO(), str(folder), ImportJob(str(folder), space, timezone, hints))
    return _run_import(source, _read_members(source, _files_under(folder)))


def _run_import(source: Source, records: Records) -> Iterator[ImportedRecord]:
    for option, value in source.defaults.items():
        try:
            validate({"type": "tick", "space": "any", option: value})
        except InvalidEventError as error:
            raise source.error(f"--{option} cannot be used: {error}") from None
    events = messages_to_events(source, records)
    if first := next(events, None):
        yield first
        yield from events
    else:
        source.note("it is empty, or holds only notices and media")


def _read_file(source: Source, *, is_member: bool = False) -> Records:
    if _starts_with(source, ZIP_MAGIC):
        yield from _read_members(source, members_of(source))
        return
    for magic, method in COMPRESSED.items():
        if _starts_with(source, (magic,)):
            raise source.unknown_format(f"this is a {method} file; unpack it and ingest what it holds")
    read = choose_reader(source)
    # An export's other JSON, such as its list of users, is not a heap of bad events.
    if is_member and any(read is each.read for each in EVENT_FORMATS):
        lines = islice(source.opening_lines(), OPENING_LINES)
        if not any(EVENT_MARKERS.search(line.text) for line in lines):
            refuse_if_cut_off(source)
            raise source.unknown_format("no events")
    yield from read(source)


def _starts_with(source: Source, magics: tuple[bytes, ...]) -> bool:
    """Read on only while the bytes so far could begin one of `magics`, so that a pipe is not kept waiting."""
    head = b""
    for chunk in source.raw.peek():
        head += chunk
        if not any(len(head) < len(magic) and magic.startswith(head) for magic in magics):
            break
    return head.startswith(magics)


def _read_members(parent: Source, members: Iterable[FileLocation | OSError]) -> Records:
    """Read the files of a folder or zip. One that cannot be read is one reject, and spoils no other."""
    recognized, skipped = 0, []
    for member in members:
        if isinstance(member, OSError):
            yield _unreadable(str(member.filename), str(member.strerror))
        elif member.path.suffix.lower() in SUFFIXES:
            try:
                with member.open() as stream:
                    yield from _read_file(Source(stream, member.name, parent.job, member), is_member=True)
            except UnknownFormatError:
                if not COMPANIONS.fullmatch(member.path.name.removesuffix(".json")):
                    skipped.append(member.path.name)
                continue
            except SourceError as error:
                yield _unreadable(member.name, str(error).removeprefix(f"{member.name}: "))
            except OSError as error:
                yield _unreadable(member.name, error.strerror or str(error))
            recognized += 1
    if not recognized:
        raise parent.unknown_format(f"it holds no file in a known format; {KNOWN_FORMATS}")
    if skipped:
        more = f" and {len(skipped) - FILES_NAMED} more" if len(skipped) > FILES_NAMED else ""
        parent.note(f"found no messages, notes or events in {', '.join(skipped[:FILES_NAMED])}{more}")


def _unreadable(name: str, reason: str) -> ImportedRecord:
    return ImportedRecord(name, b"", InvalidEventError("invalid", reason))


def _files_under(folder: Path) -> Iterator[FileLocation | OSError]:
    """In the order of their names. Links to folders are not followed, so there are no cycles."""
    failures: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        paths = (Path(parent, name) for name in sorted(names) if not is_hidden(name))
        yield from map(DiskFile, filter(Path.is_file, paths))
    yield from failures


class DiskFile(FileLocation):
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.path = Path(os.path.normpath(path.absolute()))
        self._file = path

    def open(self) -> BinaryIO:
        return self._file.open("rb")

    def modified(self) -> datetime:
        return datetime.fromtimestamp(int(self._file.stat().st_mtime), UTC)

    def find(self, path: PurePath) -> FileLocation | None:
        return DiskFile(Path(path)) if Path(path).is_file() else None
