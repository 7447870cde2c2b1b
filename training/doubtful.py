"""Choosing the rows of a public set that are most worth labelling next."""

import json
from collections.abc import Iterator
from pathlib import Path

from nucleate.language.reader.networks import tag
from nucleate.language.reader.pieces import Pieces
from training.gate import kinds_in
from training.public import is_held_out, labels_of, rows_of

LONGEST_PIECES = 80


def doubtful_rows(data: Path, name: str, count: int) -> Iterator[str]:
    """The unlabelled rows in which the encoder is most inclined to find a task or a quote, as JSON lines.

    Training takes an unlabelled row to hold neither, so these are where it and the encoder disagree.
    """
    labelled = labels_of(name)
    rows = {
        number: (row["text"], pieces)
        for number, row in enumerate(rows_of(data, name))
        if number not in labelled
        and not is_held_out(row)
        and 0 < len(pieces := Pieces(row["text"]).rows) <= LONGEST_PIECES
    }
    doubts = [
        max(task, quote / 2) for task, quote, *_ in map(kinds_in, tag([each for _, each in rows.values()]))
    ]
    for _, number in sorted(zip(doubts, rows, strict=True), reverse=True)[:count]:
        yield json.dumps({"row": number, "text": rows[number][0]}, ensure_ascii=False)
