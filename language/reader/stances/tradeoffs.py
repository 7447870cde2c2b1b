"""The options that someone is torn between."""

import re

from nucleate.language.reader.stances.stance import Stance
from nucleate.language.reader.stances.wording import (
    PATTERNS,
    capitalised,
    clause_of,
    heading_of,
    is_option,
    rows,
    split_at,
    topic_of,
)

_TRADEOFFS = [
    (pattern, re.compile(rf",? (?:{row['joins']}) ", re.IGNORECASE)) for pattern, row in rows("tradeoffs")
]


def tradeoff_in(sentence: str, reason: str) -> Stance | None:
    for pattern, join in _TRADEOFFS:
        found = pattern.search(sentence)
        if not found or PATTERNS["unreal"].search(sentence, 0, found.start()):
            continue
        groups = found.groupdict()
        sides = join.split(groups.get("poles") or sentence[found.end() :], maxsplit=1)
        if len(sides) < 2:
            continue
        last, scope = split_at("scope", clause_of(sides[1]))
        poles = (*(side.strip() for side in sides[0].split(", ")), *last.split(" or "))
        poles = tuple(pole.removeprefix("to ") for pole in poles)
        if poles[-1].lower() == "not":
            poles = (*poles[:-1], f"not {poles[0]}")
        if all(is_option(pole) and not PATTERNS["end"].search(pole) for pole in poles):
            scope = scope or groups.get("scope") or heading_of(sentence, found.start() + 1)
            summary = capitalised(" or ".join(poles)) + f" for {scope}" * bool(scope)
            return Stance("tradeoff", summary, topic_of(scope, *poles), reason, poles=poles)
    return None
