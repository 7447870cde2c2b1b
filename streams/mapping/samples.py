"""Sample records from a file."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from pydantic_core import from_json, to_json

from nucleate.streams.mapping.mapper import RECORD_BYTES
from nucleate.streams.sources.json_lines import is_comment
from nucleate.streams.sources.lines import plain_text, split_lines
from nucleate.streams.sources.source import CHUNK_BYTES, SourceError

DOCUMENT_BYTES = 4 * RECORD_BYTES


def samples_in(path: Path, count: int) -> list[tuple[int, bytes]]:
    """The first records of JSON Lines, of a JSON list or of one object, each with its number."""
    try:
        with path.open("rb") as file:
            opening = file.read(DOCUMENT_BYTES)
            rest = iter(partial(file.read, CHUNK_BYTES), b"")
            return list(islice(_document(opening) or _lines(chain([opening], rest)), count))
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from None


def _document(content: bytes) -> list[tuple[int, bytes]]:
    try:
        whole = from_json(b"".join(plain_text([content])).decode("utf-8-sig"))
    except ValueError:
        return []
    return list(enumerate(map(to_json, whole if isinstance(whole, list) else [whole]), 1))


def _lines(chunks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    return (line for line in split_lines(chunks) if line.text.strip() and not is_comment(line.text))
