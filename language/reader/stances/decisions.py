"""What was chosen, and what was given up for it."""

import re
from typing import Any

from nucleate.language.reader.names.lexicon import GIVEN_NAMES, ROLES
from nucleate.language.reader.stances.stance import Confidence, Stance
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

_DECISIONS = rows("decisions")


def decision_in(sentence: str, reason: str) -> Stance | None:
    """The decision in a sentence. "Scrap the tiles, we'll go with oak" is one, not two."""
    rejected = None
    for pattern, row in _DECISIONS:
        found = pattern.search(sentence)
        if found and not PATTERNS["unreal"].search(sentence, 0, found.end()):
            if row["takes"] == "rejected":
                rejected = _rejection(found, reason)
            elif chosen := _choice(found, row, reason, rejected.rejected if rejected else ""):
                return chosen
    return rejected


def _rejection(found: re.Match[str], reason: str) -> Stance | None:
    option = re.split(r" and (?:go|use|let'?s|stick|switch)\b", clause_of(found.string[found.end() :]))[0]
    if not is_option(option) or ("with" in found[0].lower() and _is_company(option, "")):
        return None
    topic = topic_of(heading_of(found.string, found.start()), option)
    return Stance("decision", f"Drop {option}", topic, reason, _confidence(found.string, "held"), "", option)


def _choice(found: re.Match[str], row: dict[str, Any], reason: str, dropped: str) -> Stance | None:
    sentence, groups, takes = found.string, found.groupdict(), row["takes"]
    chosen, other = split_at("contrast", sentence[found.end() :])
    if PATTERNS["end"].search(chosen):
        other = ""
    chosen, other = clause_of(chosen), clause_of(other)
    scope = ""
    if takes == "option":
        chosen, scope = split_at("scope", chosen)
        other, later_scope = split_at("scope", other)
        scope = scope or later_scope or groups.get("scope") or ""
    scope = scope or heading_of(sentence, found.start() + 1)
    other = next(
        (option for option in (other, groups.get("rejected"), dropped) if option and is_option(option)), ""
    )
    if not is_option(chosen) or not _is_deliberate(found, row, chosen, bool(other or reason), scope):
        return None
    summary = f"Go with {chosen}" if takes == "option" else capitalised(re.sub("^not to ", "Do not ", chosen))
    summary += f" for {scope}" * bool(scope and takes == "option") + f" instead of {other}" * bool(other)
    confidence = _confidence(sentence, row.get("confidence", "held"))
    return Stance("decision", summary, topic_of(scope, chosen, other), reason, confidence, chosen, other)


def _is_deliberate(found: re.Match[str], row: dict[str, Any], chosen: str, argued: bool, scope: str) -> bool:
    """Whether it settles a matter, rather than telling of someone's day."""
    if row["takes"] == "statement":
        return not chosen[0].isdigit()
    if row["takes"] == "action":
        resolved = bool(re.search(r"'ve\b|\bhave\b|agreed", found[0], re.IGNORECASE))
        resolved = resolved or argued
        return bool(PATTERNS["weighty"].match(chosen)) or (resolved and not PATTERNS["idle"].match(chosen))
    if row.get("company") and _is_company(chosen, scope):
        return False
    if PATTERNS["everyday"].match(scope):
        return False
    by_us = bool(re.search(r"\b(?:we|let'?s)\b", found[0], re.IGNORECASE))
    return not row.get("weak") or argued or (by_us and (bool(scope) or chosen[0].isupper()))


def _is_company(option: str, scope: str) -> bool:
    """Whether it is someone to go out with, or an outing. "Tom as lead" and "Tom's idea" are choices."""
    words = option.lower().split()
    person = words[0] in GIVEN_NAMES or (words[0] in ("my", "our") and not ROLES.isdisjoint(words))
    return (person and not scope) or bool(
        PATTERNS["outing"].search(option) or PATTERNS["everyday"].match(option)
    )


def _confidence(sentence: str, usual: Confidence) -> Confidence:
    if usual != "held":
        return usual
    if PATTERNS["tentative"].search(sentence):
        return "tentative"
    return "committed" if PATTERNS["committed"].search(sentence) else "held"
