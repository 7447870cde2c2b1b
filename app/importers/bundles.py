"""Read a file, or every file of a folder or a zip."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from nucleate.importers import notes
from nucleate.importers.archive import MAGIC, open_archive
from nucleate.importers.exports.cursor import BrokenJsonError, CutOffError, JsonCursor
from nucleate.importers.formats import EVENT_FORMATS, KNOWN, OPENING_LINES, recognize
from nucleate.importers.message import Message
from nucleate.importers.places import Place
from nucleate.importers.source import OPENING_BYTES, ImportedRecord, Source, SourceError, UnknownFormatError
from nucleate.importers.text import decoded
from nucleate.schemas import InvalidEventError

SUFFIXES = notes.SUFFIXES | {
    "",
    ".txt",
    ".json",
    ".jsonl",
    ".ndjson",
    ".ics",
    ".ical",
    ".html",
    ".csv",
    ".zip",
}
"""The files of a bundle that are worth opening. Most of an export's bulk is pictures and sound."""

EVENTS = re.compile(rb'"type"\s*:\s*"(?:chat|calendar|activity)"|"timeline_id"')
COMPANIONS = re.compile(
    r"(?:org_)?users?|channels?|groups|dms|mpims|index|integration_logs|canvases|lists|projects|memories"
    r"|message_feedback|model_comparisons|shared_conversations"
)
"""JSON files that come with an export, and whose lack of messages is no news."""

FILES_NAMED = 3


def read_file(source: Source, *, bundled: bool = False) -> Iterator[ImportedRecord | Message]:
    if _is_zip(source):
        with open_archive(source) as archive:
            yield from read_bundle(source, archive.members())
        return
    found = recognize(source)
    # An export's other JSON, such as its list of users, is not a heap of bad events.
    if bundled and found in EVENT_FORMATS and not _holds_events(source):
        _refuse_if_cut_off(source)
        raise source.unknown("no events")
    yield from found.read(source) if found else notes.read(source)


def read_bundle(bundle: Source, members: Iterable[Place | OSError]) -> Iterator[ImportedRecord | Message]:
    """A file that cannot be read is one reject, and spoils no other."""
    recognized = unknown = 0
    examples = []
    for place in members:
        if isinstance(place, OSError):
            yield _unreadable(str(place.filename), str(place.strerror))
        elif place.path.suffix.lower() in SUFFIXES:
            try:
                with place.open() as stream:
                    yield from read_file(Source(stream, place.name, bundle.job, place), bundled=True)
            except UnknownFormatError:
                if not COMPANIONS.fullmatch(place.path.name.removesuffix(".json")):
                    unknown += 1
                    examples += [place.path.name] if unknown <= FILES_NAMED else []
                continue
            except SourceError as error:
                yield _unreadable(place.name, str(error).removeprefix(f"{place.name}: "))
            except OSError as error:
                yield _unreadable(place.name, error.strerror or str(error))
            recognized += 1
    if not recognized:
        raise bundle.unknown(f"it holds no file in a known format; {KNOWN}")
    if unknown:
        more = f" and {unknown - FILES_NAMED} more" if unknown > FILES_NAMED else ""
        bundle.note(f"found no messages, notes or events in {', '.join(examples)}{more}")


def _is_zip(source: Source) -> bool:
    head = b""
    for chunk in source.peek():
        head += chunk[: len(MAGIC[0])]
        if not any(len(head) < len(magic) and magic.startswith(head) for magic in MAGIC):
            break
    return head.startswith(MAGIC)


def _holds_events(source: Source) -> bool:
    return any(EVENTS.search(line.text) for line in islice(source.opening(), OPENING_LINES))


def _refuse_if_cut_off(source: Source) -> None:
    """A file that ends inside its first message cannot be recognized, and must not pass for clutter."""
    cursor = JsonCursor(decoded(source.peek()))
    try:
        if cursor.peek() in ("[", "{") and sum(map(len, source.peek())) < OPENING_BYTES:
            cursor.value()
    except CutOffError as error:
        raise source.error(str(error)) from None
    except BrokenJsonError:
        return


def _unreadable(name: str, reason: str) -> ImportedRecord:
    return ImportedRecord(name, b"", InvalidEventError("invalid", reason))
