"""Read a sample and look at the outcome."""

import io
import json
from typing import Any

from nucleate.schemas import InvalidEventError
from nucleate.streams.sources import Found, read_events


def chat(text: str, **fields: object) -> str:
    return json.dumps({"type": "chat", "space": "ada", "text": text, **fields}, ensure_ascii=False)


def read(content: str | bytes, **options: str) -> list[Found]:
    data = content.encode() if isinstance(content, str) else content
    return list(read_events(io.BytesIO(data), "sample", **options))


def events(content: str | bytes, **options: str) -> list[Any]:
    """The events of a sample in which nothing is rejected."""
    found = [one.event for one in read(content, **options)]
    assert [one for one in found if isinstance(one, InvalidEventError)] == []
    return found


def outline(content: str | bytes, **options: str) -> list[tuple[int, str]]:
    """Each record's line, with its wording or the code of its rejection."""
    return [
        (
            int(one.origin.removeprefix("sample:")),
            one.event.code if isinstance(one.event, InvalidEventError) else one.event.wording,
        )
        for one in read(content, **options)
    ]
