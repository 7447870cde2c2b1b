"""A marked message as the encoder's input and targets, and the variations that make more of each."""

import random
import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nucleate.language.embedding.word_bags import vector_of
from nucleate.language.lexicon import EMPTY_WORDS, entries
from nucleate.language.reader.message import WINDOW_PIECES, ends_sentence, without_markup
from nucleate.language.reader.networks import ACTS, FLAGS
from nucleate.language.reader.pieces import Pieces
from nucleate.language.reader.reading import TASK_ACTS
from nucleate.language.text import split_words
from training.labelled import SPAN_KINDS, Mark, Message

UNKNOWN = NO_CLAUSE = -1
USUAL_CLAUSE_PIECES, TASK_WEIGHT = 8, 1.3
MAYBE = ("own", "plan", "request", "due")
"""A clause that is marked `maybe` has one of these half of the time, so that it is learnt as doubtful."""

PERSONAL = entries(
    "i i'll i'm i've i'd ill im ive me my myself you you'll you're you've u ya your ur please pls"
)
COMMITTING = entries("i'll ill will need must gotta gonna should")
ENGLISH_SHARE, BARE_REPLY_WORDS = 0.7, 4
TYPO_SHARE, BARE_SHARE, UNACCENTED_SHARE = 0.12, 0.2, 0.15


class Example(NamedTuple):
    rows: list[int]
    acts: NDArray[np.bool_]
    """For each piece, the acts that it may have."""

    flags: NDArray[np.int8]
    """For each piece, 1, 0 or `UNKNOWN` for each of `FLAGS`."""

    weights: NDArray[np.float32]
    """A piece of a long clause counts for less, so that the clause does not outweigh a short one."""

    source: str
    """The text before it was varied."""


def example_of(message: Message, rng: random.Random) -> Example:
    text = without_markup(_varied(message.text, rng))[0]
    pieces = Pieces(text)
    lettered = [any(map(str.isalnum, text[start:stop])) for start, stop in pieces.spans]
    owners = _clauses_of(text, pieces, message.clauses, lettered)
    acts = np.zeros((len(owners), len(ACTS)), np.bool_)
    flags: dict[str, NDArray[np.int8]] = {flag: np.full(len(owners), UNKNOWN, np.int8) for flag in FLAGS}
    for number, mark in enumerate([Mark("", (), 0, 0), *message.clauses], NO_CLAUSE):
        name = mark.name
        allowed = _allowed_acts(name, message.text[mark.start : mark.stop], rng) if name else message.unmarked
        acts[owners == number] = [act in allowed for act in ACTS]
        flags["quote"][owners == number] = name == "quote"
        for kind in SPAN_KINDS if name in TASK_ACTS else ():
            flags[kind][owners == number] = 0
    for mark in message.marks:
        if mark.name in SPAN_KINDS:
            flags[mark.name][_inside(pieces, mark)] = 1
    flags["start"] = _starts(text, pieces, owners, lettered)
    for flag in message.unknown:
        flags[flag][:] = UNKNOWN

    weights = np.ones(len(owners), np.float32)
    for first, stop in pairwise([0, *np.flatnonzero(flags["start"] == 1).tolist(), len(owners)]):
        weights[first:stop] = (USUAL_CLAUSE_PIECES / max(stop - first, 2)) ** 0.5
    weights[flags["task"] != UNKNOWN] *= TASK_WEIGHT
    kept, stacked = slice(WINDOW_PIECES), np.stack(list(flags.values()), axis=1)
    return Example(pieces.rows[kept], acts[kept], stacked[kept], weights[kept], message.text)


def _allowed_acts(name: str, clause: str, rng: random.Random) -> Collection[str]:
    """The acts that a marked clause may have. A mark may rest on context that the encoder does not see."""
    words = split_words(clause)
    if name in ("own", "request") and PERSONAL.isdisjoint(words):
        known = sum(word in EMPTY_WORDS or vector_of(word) is not None for word in words)
        return {name, "due"} if known >= ENGLISH_SHARE * len(words) else {name}
    if name in ("ack", "about") and len(words) > BARE_REPLY_WORDS and not COMMITTING.isdisjoint(words):
        return {name, "own"}
    if name == "maybe":
        return rng.choice((MAYBE, ("none",)))
    # A quote has the act that its words would have, so that its flag alone decides.
    return ACTS if name == "quote" else {name}


def _inside(pieces: Pieces, mark: Mark) -> NDArray[np.bool_]:
    """A piece goes by its last character, since a line break takes in the spaces before it."""
    return np.array([mark.start < stop <= mark.stop for _, stop in pieces.spans], np.bool_)


def _clauses_of(text: str, pieces: Pieces, clauses: list[Mark], lettered: list[bool]) -> NDArray[np.int64]:
    """The number of each piece's marked clause. A closing mark goes with the word before it."""
    owners = np.full(len(lettered), NO_CLAUSE)
    for number, mark in enumerate(clauses):
        owners[_inside(pieces, mark)] = number
    for at in range(1, len(owners)):
        if owners[at] == NO_CLAUSE and not lettered[at] and not text[pieces.spans[at][0] - 1].isspace():
            owners[at] = owners[at - 1]
    return owners


def _starts(text: str, pieces: Pieces, owners: NDArray[np.int64], lettered: list[bool]) -> NDArray[np.int8]:
    """A clause starts at each edge of a mark. Outside the marks a sentence does, and a comma may."""
    starts = np.full(len(owners), UNKNOWN, np.int8)
    for previous, at in pairwise(np.flatnonzero(lettered).tolist()):
        starts[previous + 1 : at] = 0
        if owners[at] != owners[previous]:
            starts[at] = 1
        elif owners[at] != NO_CLAUSE or at == previous + 1:
            starts[at] = 0
        elif any(ends_sentence(text, pieces, each) for each in range(previous, at)):
            starts[at] = 1
    return starts


def _varied(text: str, rng: random.Random) -> str:
    """Sometimes with a typing slip, without accents, or with its last mark added or left off."""
    if rng.random() < TYPO_SHARE and (
        inner := [each.start() for each in re.finditer(r"(?<=[a-z])[a-z]{3}", text)]
    ):
        at = rng.choice(inner)
        text = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
    if rng.random() < UNACCENTED_SHARE:
        text = re.sub("[\u00c0-\u00ff]", lambda letter: unicodedata.normalize("NFD", letter[0])[0], text)
    if rng.random() < BARE_SHARE:
        text = text[:-1] if text.endswith((".", "?", "!")) else text + "." * text[-1:].isalnum()
    return text


def joined(messages: Sequence[Message], rng: random.Random) -> Message:
    """Several messages as one. It teaches that a task stays one among other talk, and where it ends."""
    text, marks = "", list[Mark]()
    for message in messages:
        if text:
            text += rng.choice([". ", ". ", ". ", "! ", ", ", " ", "\n"] if text[-1].isalnum() else "   \n")
        marks += _shifted(message.marks, len(text))
        text += message.text
    unmarked = frozenset[str]().union(*(each.unmarked for each in messages))
    return Message(text, marks, unmarked, frozenset[str]().union(*(each.unknown for each in messages)))


def requoted(frame: Message, others: Sequence[Message], rng: random.Random) -> Message:
    """A message with other words in its quote, so that the lead-in decides and not what is quoted."""
    quote = rng.choice([mark for mark in frame.marks if mark.name == "quote"])
    inner = re.search(r"\w(?s:.*\w)?", frame.text[quote.start : quote.stop])
    start, stop = (quote.start + at for at in (inner.span() if inner else (0, 0)))
    words = joined(others, rng).text.rstrip(".!?")
    growth = len(words) - (stop - start)
    marks = [
        mark._replace(
            start=mark.start + growth * (mark.start > quote.start),
            stop=mark.stop + growth * (mark.stop >= quote.stop),
        )
        for mark in frame.marks
    ]
    return frame._replace(text=frame.text[:start] + words + frame.text[stop:], marks=marks)


def _shifted(marks: list[Mark], by: int) -> list[Mark]:
    return [mark._replace(start=mark.start + by, stop=mark.stop + by) for mark in marks]
