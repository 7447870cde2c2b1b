"""Read a sample and look at the outcome."""

import io
import json
import zipfile
from typing import Any

from nucleate.importers import Hints, ImportedRecord, read_events
from nucleate.schemas import InvalidEventError


def chat(text: str, **fields: object) -> str:
    return json.dumps({"type": "chat", "space": "ada", "text": text, **fields}, ensure_ascii=False)


def read(content: str | bytes, **options: str) -> list[ImportedRecord]:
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


def imported(content: str | bytes, name: str = "sample", timezone: str | None = "UTC", **hints) -> list[Any]:
    """Each event of an export, or the reason why a record is none."""
    data = content.encode() if isinstance(content, str) else content
    found = read_events(io.BytesIO(data), name, timezone=timezone, hints=Hints(**hints))
    return [str(one.event) if isinstance(one.event, InvalidEventError) else one.event for one in found]


def said(content: str | bytes, name: str = "sample", **hints) -> list[tuple[str, str, str]]:
    return [(event.role, event.speaker, event.text) for event in imported(content, name, **hints)]


def zipped(files: dict[str, object], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """A value that is neither text nor bytes is written as JSON."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return buffer.getvalue()
