"""Read the JSON objects of an export without trusting the types of their members."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import datetime, time

from nucleate.importers.messages import Message, Records
from nucleate.importers.source import Source
from nucleate.schemas import InvalidEventError
from nucleate.schemas.moments import read_moment

UNIX_TIME = re.compile(r"\s*[0-9]{9,14}(?:\.[0-9]*)?\s*")

Rows = Iterable[tuple[int, object]]
"""The records of a file, each with its line."""


class Fields(dict[str, object]):
    """A JSON object, or an empty one for any other value. A path such as "author.name" reaches inside."""

    def __init__(self, value: object = None) -> None:
        super().__init__(value if isinstance(value, dict) else ())

    def at(self, path: str) -> object:
        name, _, rest = path.partition(".")
        return Fields(self.get(name)).at(rest) if rest else self.get(name)

    def text(self, *paths: str) -> str:
        """The text at the first of these paths that has any."""
        for path in paths:
            if text := text_of(self.at(path)):
                return text
        return ""

    def texts(self, *paths: str) -> tuple[str, ...]:
        return texts_of(*map(self.at, paths))

    def keyword(self, *paths: str) -> str:
        return self.text(*paths).strip().lower()

    def objects(self, path: str) -> list["Fields"]:
        return list(map(Fields, list_of(self.at(path))))

    def moment(self, source: Source, *names: str) -> datetime | None:
        """The time in the first of these fields that is filled in."""
        if not (name := next(filter(self.get, names), None)):
            return None
        value = self[name]
        try:
            at = read_moment(float(value) if isinstance(value, str) and UNIX_TIME.fullmatch(value) else value)
        except (ValueError, OverflowError) as error:
            raise InvalidEventError("invalid", f"{name!r}: {error}") from None
        return source.localize(at if isinstance(at, datetime) else datetime.combine(at, time()))

    def required_moment(self, source: Source, *names: str) -> datetime:
        if moment := self.moment(source, *names):
            return moment
        raise _missing(names[0])

    def require(self, *names: str) -> None:
        """Reject a message with none of these fields, which would otherwise pass for an empty one."""
        if self.keys().isdisjoint(names):
            raise _missing(names[0])


def _missing(name: str) -> InvalidEventError:
    return InvalidEventError("invalid", f"the message has no {name!r}; export the file again")


def parse_each(source: Source, rows: Rows, parse: Callable[[str, Fields], Message | None]) -> Records:
    """`parse` gets a record's origin and fields, and returns None for one that is no message."""
    for line, record in rows:
        try:
            if not isinstance(record, dict):
                raise InvalidEventError("invalid", "a message is a JSON object, and this is not")
            if message := parse(source.origin(line), Fields(record)):
                yield message
        except InvalidEventError as error:
            yield source.reject(line, json.dumps(record).encode(), error)


def parts_of(content: object) -> list[Fields]:
    """Content is one part or a list of parts, and a part is an object or only its text."""
    parts = list_of(content) or [content]
    return [Fields(part if isinstance(part, dict) else {"text": part}) for part in parts]


def list_of(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def text_of(value: object) -> str:
    """A string or a number as text. Any other value has none."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return str(int(value) if value.is_integer() else value)
    return str(value) if type(value) is int else ""


def texts_of(*values: object) -> tuple[str, ...]:
    """The different texts among the values."""
    return tuple(dict.fromkeys(filter(None, map(text_of, values))))
