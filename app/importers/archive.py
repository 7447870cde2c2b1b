"""A zip, read in place. Nothing is unpacked to disk, so a member's path can do no harm."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from pathlib import PurePath, PurePosixPath
from typing import BinaryIO, cast

from nucleate.importers.source import FileLocation, Source, SourceError
from nucleate.importers.spool import ScratchFile

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MAX_RATIO = 200
"""How many times its size a zip may unpack to. Exports grow 5 to 30 times."""

HARMLESS_BYTES = 8 * 1024 * 1024
"""What may be unpacked from a zip of any size."""

NESTED_ZIPS = 2
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""For the other methods, zipfile cannot bound what one read unpacks to."""

ENCRYPTED_FLAG, UTF8_FLAG = 0x1, 0x800
DAMAGE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    UnicodeDecodeError,
    OverflowError,
)
UNPACK_ADVICE = "unpack it yourself and ingest the folder"


def members_of(source: Source) -> Iterator[FileLocation]:
    """The files of a zip in the order of their names. They can be opened until the iteration ends."""
    with ExitStack() as stack:
        stream = source.stream
        # The directory is at the end. A pipe cannot seek, and a zip's member seeks by unpacking again.
        if isinstance(source.location, ArchiveMember) or not stream.seekable():
            stream = cast("BinaryIO", stack.enter_context(ScratchFile()))
            stream.writelines(source.raw.read())
        size = stream.seek(0, 2)
        try:
            file = stack.enter_context(zipfile.ZipFile(stream))
        except (*DAMAGE_ERRORS, ValueError):
            raise source.error("the zip is truncated or damaged; copy or download it again") from None
        archive = Archive(source, file, size)
        yield from (ArchiveMember(archive, path) for path in sorted(archive.entries))


class Archive:
    def __init__(self, source: Source, file: zipfile.ZipFile, size: int) -> None:
        outer = source.location.archive if isinstance(source.location, ArchiveMember) else None
        self.name, self.root, self.file = source.name, source.path, file
        self.entries = {self.root / path: info for info in file.infolist() if (path := _visible_path(info))}
        self.depth: int = outer.depth + 1 if outer else 1
        # The zips inside a zip all draw on the outermost one's `bytes_left`.
        self.outermost: Archive = outer.outermost if outer else self
        self.bytes_left = HARMLESS_BYTES + size * MAX_RATIO
        if self.depth > NESTED_ZIPS:
            raise source.error(f"zips are nested more than {NESTED_ZIPS} deep here; {UNPACK_ADVICE}")


class ArchiveMember(FileLocation):
    def __init__(self, archive: Archive, path: PurePath) -> None:
        self.archive, self.path = archive, path
        self.name = f"{archive.name}/{path.relative_to(archive.root).as_posix()}"
        self._info = archive.entries[path]

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if problem := self._problem():
            raise SourceError(f"{self.name}: {problem}")
        self.archive.outermost.bytes_left -= self._info.file_size
        try:
            with self.archive.file.open(self._info) as stream:
                yield cast("BinaryIO", stream)
        except DAMAGE_ERRORS as error:
            raise SourceError(f"{self.name}: the zip is damaged ({error}); download it again") from None

    def modified(self) -> datetime:
        year, month, day, hours, minutes, seconds = self._info.date_time
        # Some programs leave the date zero, which no datetime can hold.
        first = datetime.fromisoformat(f"{year}-{min(max(month, 1), 12):02}-01")
        return first + timedelta(days=max(day, 1) - 1, hours=hours, minutes=minutes, seconds=seconds)

    def find(self, path: PurePath) -> FileLocation | None:
        return ArchiveMember(self.archive, path) if path in self.archive.entries else None

    def _problem(self) -> str | None:
        info = self._info
        if info.flag_bits & ENCRYPTED_FLAG:
            return f"the zip has a password; {UNPACK_ADVICE}"
        if info.compress_type not in METHODS:
            return f"the zip is compressed with another method than Deflate; {UNPACK_ADVICE}"
        if info.header_offset < 0:
            return "the zip is damaged (a part is missing); download it again"
        most = min(self.archive.outermost.bytes_left, max(HARMLESS_BYTES, info.compress_size * MAX_RATIO))
        if info.file_size > most:
            return (
                f"the zip is absurdly compressed, like a zip bomb: it unpacks to over {MAX_RATIO} times its "
                f"size, this file to {info.file_size:,} bytes; if you trust it, {UNPACK_ADVICE}"
            )
        return None


def _visible_path(info: zipfile.ZipInfo) -> PurePosixPath | None:
    name = _file_name(info).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".", "..")]
    return None if name.endswith("/") or not parts or any(map(is_hidden, parts)) else PurePosixPath(*parts)


def _file_name(info: zipfile.ZipInfo) -> str:
    """Slack and macOS write names in UTF-8 without setting the flag that says so."""
    try:
        return info.filename if info.flag_bits & UTF8_FLAG else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "node_modules")
