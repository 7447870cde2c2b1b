"""Limits, with or without a number."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from nucleate.language.reader.stances.amounts import placed_amounts
from nucleate.language.reader.stances.stance import Bound, Stance
from nucleate.language.reader.stances.wording import (
    PATTERNS,
    capitalised,
    clause_of,
    compiled,
    heading_of,
    rows,
    topic_of,
)

MOST_AMOUNTS = 4
"""In one sentence. More make it a table of figures."""

_BOUNDS = rows("bounds")
_RULES = rows("rules")
_START = compiled("{start}")
_ROUGHLY = re.compile(r"(?:(?:about|around|roughly|only|just) )?", re.IGNORECASE)


def constraints_in(sentence: str, reason: str) -> list[Stance]:
    found = list(_bounded(sentence, reason))
    return found or list(_ruled(sentence, reason))


def _bounded(sentence: str, reason: str) -> Iterator[Stance]:
    for amount, start, stop in islice(placed_amounts(sentence), MOST_AMOUNTS):
        for pattern, row in _BOUNDS:
            marker = (
                pattern.match(sentence, stop) if row.get("follows") else _before(pattern, sentence, start)
            )
            if not marker or PATTERNS["unreal"].search(sentence, 0, start):
                continue
            first = min(marker.start(), start)
            opening = _start_of_clause(sentence, first)
            clause = clause_of(sentence[opening:])
            if _binds(row, clause, opens=opening == first):
                unit = amount.unit or ("money" if PATTERNS["spending"].search(clause) else "")
                rest = (
                    clause.replace(sentence[start:stop], " ") if unit.isupper() or len(unit) < 3 else clause
                )
                topic = topic_of(heading_of(sentence, opening), rest)
                bound = Bound(row["comparator"], amount.value, unit)
                yield Stance("constraint", capitalised(clause), topic, reason, bound=bound)
            break


def _before(pattern: re.Pattern[str], sentence: str, at: int) -> re.Match[str] | None:
    """The match that leads straight to a place."""
    matches = pattern.finditer(sentence, max(0, at - 80), at)
    return next((found for found in matches if _ROUGHLY.fullmatch(sentence, found.end(), at)), None)


def _start_of_clause(sentence: str, at: int) -> int:
    starts = [found.end() for found in _START.finditer(sentence, 0, at) if not _is_in_a_number(found)]
    return starts[-1] if starts else 0


def _is_in_a_number(found: re.Match[str]) -> bool:
    return found[0] == "," and found.string[found.end() : found.end() + 1].isdigit()


def _binds(row: dict[str, Any], clause: str, *, opens: bool) -> bool:
    if PATTERNS["reporting"].search(clause):
        return False
    return (
        "needs" not in row
        or (opens and row.get("opens", False))
        or bool(PATTERNS[row["needs"]].search(clause))
    )


def _ruled(sentence: str, reason: str) -> Iterator[Stance]:
    for pattern, _ in _RULES:
        found = pattern.search(sentence)
        if found and not PATTERNS["unreal"].search(sentence, 0, found.end()):
            opening = found.start("clause")
            clause = clause_of(sentence[opening:])
            topic = topic_of(heading_of(sentence, opening), clause)
            if topic and not PATTERNS["reporting"].search(clause):
                yield Stance("constraint", capitalised(clause), topic, reason)
                return
