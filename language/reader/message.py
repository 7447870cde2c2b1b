"""The reader's entry: the text of a message in, a Reading out."""

import re
from typing import cast

from nucleate.language.reader.acts import split_clauses, trained_reader
from nucleate.language.reader.reading import CERTAIN, Act, Reading, Span, TaggedClause

READER_VERSION = 1
"""Raise this with any change that reads the same text differently."""

QUOTED_LINE = re.compile(r"^ {0,3}>.*", re.MULTILINE)


def read_message(text: str) -> Reading:
    split = split_clauses(text)
    clauses = []
    for clause, span in zip(trained_reader().read(split, "user"), split.spans(), strict=False):
        acts = {
            cast("Act", "own" if name == "new" else name): percent
            for name, probability in clause.acts._asdict().items()
            if (percent := round(CERTAIN * probability))
        }
        clauses.append(TaggedClause(Span(*span), acts, {}))
    quotes = tuple(Span(*line.span()) for line in QUOTED_LINE.finditer(text))
    return Reading(READER_VERSION, tuple(clauses), quotes)
