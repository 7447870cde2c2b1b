"""A JSON list of events, bare or as `{"events": [...]}`."""

from collections.abc import Iterator
from functools import partial

from nucleate.importers.document import JsonDocument
from nucleate.importers.source import ImportedRecord
from nucleate.schemas.decoding import decode

TELLING_FIELDS = frozenset({"type", "space", "text", "uid"})
"""JSON without any of these is some other program's, not events with a mistake in them."""

SHARED_FIELDS = ("space", "timezone")


def recognizes(document: JsonDocument) -> bool:
    names = document.field_names()
    return not names or not names.isdisjoint(TELLING_FIELDS)


def read(document: JsonDocument) -> Iterator[ImportedRecord]:
    return document.each(partial(decode, defaults=defaults_of(document)))


def defaults_of(document: JsonDocument) -> dict[str, str]:
    """The fields for records that lack them: the document's own, and then the caller's."""
    own = {name: value for name in SHARED_FIELDS if (value := document.label(name))}
    return document.file.source.defaults | own
