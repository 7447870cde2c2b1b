import io
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from nucleate.importers import read_events
from tests.app.importers.reading import chat, events, outline, read

CLEAN = f"{chat('crème 🍮')}\n{chat('tea')}\n"
BAD_LINES = [
    (b'{"type": "chat", "text": "cut', "not_json"),
    (b'{"type": "chat",', "not_json"),
    (b"{", "not_json"),
    (b"[", "not_json"),
    (b'[{"type": "chat",', "not_json"),
    (b"Messages of June", "not_json"),
    (b'#{"type": "chat"}', "not_json"),
    (b"\0\0\0\0", "not_json"),
    (b"null", "invalid"),
    (b"[1, 2]", "invalid"),
    (b'{"type": "fax", "space": "ada"}', "invalid"),
    (b'{"type": "chat", "space": "ada", "text": "caf\xe9"}', "not_unicode"),
    (rb'{"type": "chat", "space": "ada", "text": "buy twine \ud83e"}', "not_unicode"),
    (b'{"type": "activity", "space": "ada", "text": "", "data": NaN}', "not_json"),
    (b"[" * 5000, "too_deep"),
    (b"x" * 3_000_000, "too_large"),
    (chat("x" * 3_000_000).encode(), "too_large"),
]


class Trickle(io.RawIOBase):
    """An unseekable stream that gives one piece at a time."""

    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def read(self, size=-1):
        return next(self.pieces, b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_read_alike_even_byte_by_byte(encoding, ending):
    data = CLEAN.replace("\n", ending).encode(encoding)
    assert outline(data) == [(1, "crème 🍮"), (2, "tea")]
    assert list(read_events(Trickle(bytes([byte]) for byte in data), "sample")) == read(CLEAN)


def test_blank_lines_and_comments_are_counted_but_not_reported():
    assert outline(f"# June\n\n{chat('a')}\n  \n\ufeff{chat('b')}") == [(3, "a"), (5, "b")]


@pytest.mark.parametrize(("bad", "code"), BAD_LINES, ids=range(len(BAD_LINES)))
def test_a_bad_line_spoils_no_other_even_when_it_is_first(bad, code):
    good = chat("good").encode()
    assert outline(b"\n".join([good, bad, good])) == [(1, "good"), (2, code), (3, "good")]
    assert outline(b"\n".join([bad, good, good])) == [(1, code), (2, "good"), (3, "good")]
    assert outline(b"\n".join([bad, good])) == [(1, code), (2, "good")]
    assert read(b"\n".join([good, bad]))[1].record == bad[:4096]


def test_damage_in_utf16_spoils_only_its_character():
    data = "\n".join([chat("a"), chat("\ud83e"), chat("b")]).encode("utf-16", "surrogatepass")
    assert outline(data) == [(1, "a"), (2, "\ufffd"), (3, "b")]


def test_the_options_fill_only_what_a_record_lacks():
    bare = '{"type": "chat", "text": "b", "at": "2025-06-09T10:00"}'
    own, filled = events(f"{chat('a', timezone='UTC')}\n{bare}", space="bo", timezone="Asia/Tokyo")
    assert (own.space, own.timezone) == ("ada", "UTC")
    assert (filled.space, filled.at.isoformat()) == ("bo", "2025-06-09T10:00:00+09:00")


def test_a_missing_space_or_offset_names_the_flag():
    (found,) = read('{"type": "chat", "id": "e1", "text": "b", "at": "2025-06-09T10:00"}')
    assert "--space" in str(found.event)
    assert "--timezone" in str(found.event)
    assert found.event.event_id == "e1"


@pytest.mark.parametrize("first", [chat("a"), '{"type": "chat", oops}'])
def test_a_line_is_yielded_while_the_pipe_stays_open(first):
    out, into = os.pipe()
    with os.fdopen(out, "rb") as stream, ThreadPoolExecutor(1) as pool, os.fdopen(into, "wb", 0) as writer:
        found = read_events(stream, "-")
        for number, line in enumerate([first, chat("b")], 1):
            writer.write(f"{line}\n".encode())
            assert pool.submit(next, found).result(timeout=20).origin == f"-:{number}"


def test_an_overlong_line_is_not_held_in_memory():
    events(CLEAN)
    pieces = [b'{"text": "', *[b"x" * 65536] * 1000, f'"}}\n{chat("after")}'.encode()]
    tracemalloc.start()
    try:
        refused, after = read_events(Trickle(pieces), "-")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (refused.event.code, after.event.text) == ("too_large", "after")
    assert peak < 10_000_000
