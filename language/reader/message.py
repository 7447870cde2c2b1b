"""The reader's entry: the text of a message in, a Reading out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from nucleate.language.reader.clauses import LIKELY, are_one_task, clause_of, clause_starts
from nucleate.language.reader.networks import COLUMNS, Tags, are_small_talk, tag
from nucleate.language.reader.pieces import Pieces
from nucleate.language.reader.reading import Reading, Span
from nucleate.language.text import CAPTION, PARSED_CHARACTERS, tagged_words

READER_VERSION = 1
"""Raise this with any change that reads the same text differently."""

MARKED_QUOTE = re.compile(r"^ {0,3}>+(?:[ \t]|(?=[^\W\d_]{2})|$).*|^```(?s:.*?)^```", re.MULTILINE)
"""A line that e-mail or Markdown marks as quoted, or a fenced block. ">.<" and ">50" are neither."""

READ_TOGETHER = 1000
"""In texts. It bounds the memory that their pieces and tags take."""

WINDOW_PIECES = 112
LEAD_PIECES = 20
"""A long text is read in windows. Each follows the text's first pieces, which may say whose it is."""


class Window(NamedTuple):
    rows: list[int]
    lead: int
    """How many of the rows only repeat the start of the text."""


def read_messages(texts: Sequence[str]) -> list[Reading]:
    """Read the first `PARSED_CHARACTERS` of each text, in any language. A batch costs less for each."""
    parts = (texts[at : at + READ_TOGETHER] for at in range(0, len(texts), READ_TOGETHER))
    return [reading for part in parts for reading in _read_together(part)]


def _read_together(texts: Sequence[str]) -> list[Reading]:
    plain = list(map(without_markup, texts))
    pieces = [Pieces(text) for text, _ in plain]
    windows = [list(windows_of(text, own)) for (text, _), own in zip(plain, pieces, strict=True)]
    rows = [window.rows for own in windows for window in own]
    skipped = are_small_talk(rows)
    tagged = iter(tag([each for each, skip in zip(rows, skipped, strict=True) if not skip]))
    results = (None if skip else next(tagged) for skip in skipped)
    return [
        _reading(text, quotes, own_pieces, [(window, next(results)) for window in own])
        for (text, quotes), own_pieces, own in zip(plain, pieces, windows, strict=True)
    ]


def read_message(text: str) -> Reading:
    return read_messages([text])[0]


def _reading(
    text: str, quotes: list[Span], pieces: Pieces, read: list[tuple[Window, Tags | None]]
) -> Reading:
    if all(tags is None for _, tags in read):
        return Reading(READER_VERSION, quotes=tuple(quotes))
    parts = [(_idle(rows) if tags is None else tags)[lead:] for (rows, lead), tags in read]
    words, tags = _by_word(text, pieces, np.concatenate(parts))
    # A mark goes with the word before it.
    lettered = [at for at, word in enumerate(words) if text[word.start].isalnum()] or [0]
    starts = [0, *(lettered[at] for at in clause_starts(tags[lettered]))]
    own: list[slice] = []
    for part in map(slice, starts, [*starts[1:], len(words)]):
        if tags[part, COLUMNS["quote"]].mean() >= LIKELY:
            quotes.append(Span(words[part.start].start, words[part.stop - 1].stop))
        elif own and own[-1].stop == part.start and are_one_task(tags[own[-1]], tags[part]):
            own[-1] = slice(own[-1].start, part.stop)
        else:
            own.append(part)
    return Reading(
        READER_VERSION, tuple(clause_of(words[part], tags[part]) for part in own), tuple(sorted(quotes))
    )


def without_markup(text: str) -> tuple[str, list[Span]]:
    """The text with spaces in place of captions and of marked quotes, and where those quotes were."""
    text = text[:PARSED_CHARACTERS]
    quotes = [Span(*found.span()) for found in MARKED_QUOTE.finditer(text)]
    for markup in (MARKED_QUOTE, CAPTION):
        text = markup.sub(lambda found: " " * len(found[0]), text)
    return text.rstrip(), quotes


def windows_of(text: str, pieces: Pieces) -> Iterator[Window]:
    """A window ends with a sentence if it can."""
    rows, first = pieces.rows, 0
    while first < len(rows):
        lead = rows[: LEAD_PIECES if first else 0]
        stop = first + WINDOW_PIECES - len(lead)
        if stop < len(rows):
            ends = range(stop, first + WINDOW_PIECES // 3, -1)
            stop = next((at for at in ends if ends_sentence(text, pieces, at - 1)), stop)
        yield Window(lead + rows[first:stop], len(lead))
        first = stop


def ends_sentence(text: str, pieces: Pieces, at: int) -> bool:
    start, stop = pieces.spans[at]
    piece = text[start:stop]
    spaced = piece.endswith((".", "!", "?")) and text[stop : stop + 1].isspace()
    return spaced or "\n" in piece or piece.endswith(("\u3002", "\uff01", "\uff1f"))


def _idle(rows: list[int]) -> Tags:
    tags = np.zeros((len(rows), len(COLUMNS)), np.float32)
    tags[:, COLUMNS["none"]] = 1
    return tags


def _by_word(text: str, pieces: Pieces, tags: Tags) -> tuple[list[Span], Tags]:
    """Join the pieces of each word, so that no span or clause begins inside one."""
    found = np.array(tagged_words(text))
    owners = np.searchsorted(np.array(pieces.spans)[:, 1], found[:, 0], "right").clip(max=len(tags) - 1)
    # Several words can lie in one piece, as ideographs do.
    firsts, leading = np.unique(owners, return_index=True)
    stops = found[np.append(leading[1:], len(found)) - 1, 1]
    means = np.add.reduceat(tags, firsts) / np.diff(firsts, append=len(tags))[:, None].astype(np.float32)
    means[:, COLUMNS["start"]] = tags[firsts, COLUMNS["start"]]
    return list(map(Span, found[leading, 0].tolist(), stops.tolist())), cast("Tags", means)
