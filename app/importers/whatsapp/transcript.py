"""A chat's lines, joined into entries and held for a second reading."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from nucleate.importers.source import RECORD_CHARACTERS, Source
from nucleate.importers.spool import Spool
from nucleate.importers.text import text_lines
from nucleate.importers.whatsapp.bodies import split_speaker
from nucleate.importers.whatsapp.stamps import DATE, STAMP_CHARACTERS, UNMARKED, Stamp, split_stamp

PASTED_ENTRIES = 100
"""A longer run in another style is a second export that was joined on, and not a quotation."""

BLOCK_ENTRIES = 500
BLOCK_CHARACTERS = 1024 * 1024
SHORTEST_CUT = len("1/2/25, 1")
DATE_NUMBERS = 3
DIGITS = re.compile(r"\d+")


class Entry(NamedTuple):
    line: int
    stamp: Stamp
    lead: str
    """The stamp with its frame, as it stands in the file."""

    text: str


class Transcript:
    def __init__(self, source: Source) -> None:
        self.cut_at: int | None = None
        """The last line, if it breaks off inside a stamp."""

        self._source = source
        self._blocks = Spool[list[Entry]]()
        self._styles: Counter[str] = Counter()
        self._native, self._foreign_run, self._longest_run = "", 0, 0

    def load(self) -> None:
        block: list[Entry] = []
        size = 0
        for entry in self._split():
            self._count(entry.stamp.style)
            block.append(entry)
            size += len(entry.text)
            if len(block) == BLOCK_ENTRIES or size > BLOCK_CHARACTERS:
                self._blocks.append(block)
                block, size = [], 0
        self._blocks.append(block)

    def entries(self) -> Iterator[Entry]:
        """Messages that someone pasted from another chat stay inside the one that quotes them."""
        entries = (entry for block in self._blocks for entry in block)
        quotes = self._longest_run <= PASTED_ENTRIES and self._styles[self._native] * 2 > self._styles.total()
        if (held := next(entries, None)) is None:
            return
        for entry in entries:
            if quotes and entry.stamp.style != self._native:
                held = held._replace(text=held.text + entry.lead + entry.text)
            else:
                yield held
                held = entry
        yield held

    def close(self) -> None:
        self._blocks.close()

    def _count(self, style: str) -> None:
        self._native = self._native or style
        self._styles[style] += 1
        self._foreign_run = 0 if style == self._native else self._foreign_run + 1
        self._longest_run = max(self._longest_run, self._foreign_run)

    def _split(self) -> Iterator[Entry]:
        head: tuple[int, Stamp, str] | None = None
        lines: list[str] = []
        size = 0
        for number, line in enumerate(text_lines(self._source), 1):
            if (split := split_stamp(line)) and not (head and _is_prose(*split, head[1])):
                if head:
                    yield Entry(*head, "".join(lines))
                stamp, text = split
                head, lines, size = (number, stamp, line[: len(line) - len(text)]), [text], len(text)
            elif not head:
                if DATE.search(line[:STAMP_CHARACTERS]):
                    self._source.note(f"line {number} is taken for a title, and not for a message")
            elif _breaks_off(line, head[2]):
                self.cut_at = number
            else:
                lines.append(line)
                if (size := size + len(line)) > RECORD_CHARACTERS:
                    problem = f"the message on line {head[0]} has over {RECORD_CHARACTERS:,} characters"
                    raise self._source.error(f"{problem}; shorten it or remove it")
        if head:
            yield Entry(*head, "".join(lines))


def _is_prose(stamp: Stamp, text: str, previous: Stamp) -> bool:
    """A line such as "3/4/25 19:00 - dinner" belongs to the message above, unless it mimics a notice."""
    return stamp.layout != previous.layout and not split_speaker(text)


def _breaks_off(line: str, lead: str) -> bool:
    if line.endswith("\n") or not SHORTEST_CUT <= len(line) <= len(lead):
        return False
    shape, whole = (DIGITS.sub("0", text.translate(UNMARKED)) for text in (line, lead))
    return whole.startswith(shape) and shape.count("0") > DATE_NUMBERS
