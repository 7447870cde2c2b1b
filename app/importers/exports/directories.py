"""The files beside an export's messages that give names to its ids."""

from collections.abc import Callable, Iterator
from pathlib import PurePath

from nucleate.importers.exports.conversations import Fields
from nucleate.importers.exports.cursor import BrokenJsonError, JsonCursor
from nucleate.importers.exports.fields import fields_of
from nucleate.importers.source import Source
from nucleate.importers.text import decoded

Directory = dict[str, tuple[str, ...]]


def objects_in(source: Source, path: PurePath) -> Iterator[Fields]:
    """The object, or the list's objects, of a file that need not exist."""
    if not (place := source.place and source.place.at(path)):
        return
    with place.open() as stream:
        cursor = JsonCursor(decoded(Source(stream, place.name, source.job).chunks()))
        try:
            for _ in cursor.elements() if cursor.peek() == "[" else range(1):
                yield fields_of(cursor.value())
        except BrokenJsonError as error:
            raise source.error(f"{place.name} is needed for its names, but {error}") from None


def directory(
    source: Source, path: PurePath, entries: Callable[[Fields], Iterator[tuple[str, tuple[str, ...]]]]
) -> Directory:
    """Read once for the whole import, since thousands of files may ask."""
    known = source.job.directories
    if path not in known:
        known[path] = {key: names for fields in objects_in(source, path) for key, names in entries(fields)}
    return known[path]
