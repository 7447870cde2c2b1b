"""Find the decisions, tradeoffs and constraints in a message."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from nucleate.language.lexicon import entries
from nucleate.language.reader.cues import Cues
from nucleate.language.reader.names.lexicon import GIVEN_NAMES, ROLES
from nucleate.language.reader.stances.amounts import amounts_with_spans
from nucleate.language.reader.stances.stance import (
    PATTERNS,
    TABLE,
    Bound,
    Confidence,
    Stance,
    capitalised,
    clause_of,
    compiled,
    heading_of,
    is_option,
    rows,
    split_at,
    topic_of,
)
from nucleate.language.text import plain_text, split_sentences

_DECISIONS = rows("decisions")

_TRADEOFFS = [
    (pattern, re.compile(rf",? (?:{row['joins']}) ", re.IGNORECASE)) for pattern, row in rows("tradeoffs")
]

MOST_AMOUNTS = 4
"""In one sentence. More make it a table of figures."""

_BOUNDS = rows("bounds")
_RULES = rows("rules")
_START = compiled("{start}")
_ROUGHLY = re.compile(r"(?:(?:about|around|roughly|only|just) )?", re.IGNORECASE)

LONGEST_SENTENCE = 400
"""In characters. What runs on for longer is cut there."""

# "Oak or ash? Not sure which" is one thought, and no question.
_SELF_ANSWERED = re.compile(
    r"[?.] (?=(?:i'm |i |still )?(?:not sure which|can'?t decide)\W*$)", re.IGNORECASE
)
_LEADING_REASON = re.compile(
    r"(?:because(?: of)?|given(?: that)?|now that|since(?! (?:last|then|yesterday|\d))) (?P<reason>.+?), ",
    re.IGNORECASE,
)


def stances_in(text: str) -> list[Stance]:
    """The decisions, tradeoffs and constraints that a message clearly states, each once."""
    text = plain_text(text)
    if not _ANY.are_in(text):
        return []
    sentences = split_sentences(_SELF_ANSWERED.sub(", ", text))
    found = (stance for sentence in sentences if _ANY.are_in(sentence) for stance in _stances(sentence))
    return list(dict.fromkeys(found))


def _stances(sentence: str) -> Iterator[Stance]:
    if "?" in sentence:
        return
    sentence = " ".join(sentence[:LONGEST_SENTENCE].split()).lstrip("-*\u2022 ")
    said, reason = split_at("reason", sentence)
    if not reason and (leading := _LEADING_REASON.match(sentence)):
        reason = leading["reason"]
    reason = clause_of(reason)
    if _TRADEOFF.are_in(said) and (tradeoff := _tradeoff_in(said, reason)):
        yield tradeoff
    if PATTERNS["conditional"].search(sentence):
        return
    if _DECISION.are_in(said) and (decision := _decision_in(said, reason)):
        yield decision
    if _CONSTRAINT.are_in(said):
        yield from _constraints_in(said, reason)


def _decision_in(sentence: str, reason: str) -> Stance | None:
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
    """Whether the sentence settles a question, rather than telling of someone's day."""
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


def _tradeoff_in(sentence: str, reason: str) -> Stance | None:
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


def _constraints_in(sentence: str, reason: str) -> list[Stance]:
    found = list(_bounded_constraints(sentence, reason))
    return found or list(_unbounded_constraints(sentence, reason))


def _bounded_constraints(sentence: str, reason: str) -> Iterator[Stance]:
    for amount, start, stop in islice(amounts_with_spans(sentence), MOST_AMOUNTS):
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


def _unbounded_constraints(sentence: str, reason: str) -> Iterator[Stance]:
    for pattern, _ in _RULES:
        found = pattern.search(sentence)
        if found and not PATTERNS["unreal"].search(sentence, 0, found.end()):
            opening = found.start("clause")
            clause = clause_of(sentence[opening:])
            topic = topic_of(heading_of(sentence, opening), clause)
            if topic and not PATTERNS["reporting"].search(clause):
                yield Stance("constraint", capitalised(clause), topic, reason)
                return


def _cues(*kinds: str) -> Cues:
    cues = Cues()
    for kind in kinds:
        cues.add(entries(TABLE["cues"][kind]))
    return cues


_ANY = _cues(*TABLE["cues"])
_DECISION, _TRADEOFF, _CONSTRAINT = _cues("decision"), _cues("tradeoff"), _cues("constraint")
