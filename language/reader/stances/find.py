"""From a message to its stances."""

import re
from collections.abc import Iterator

from nucleate.language.lexicon import entries
from nucleate.language.reader.cues import Cues
from nucleate.language.reader.stances.constraints import constraints_in
from nucleate.language.reader.stances.decisions import decision_in
from nucleate.language.reader.stances.stance import Stance
from nucleate.language.reader.stances.tradeoffs import tradeoff_in
from nucleate.language.reader.stances.wording import PATTERNS, TABLE, clause_of, split_at
from nucleate.language.text import plain_text, split_sentences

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


def _cues(*kinds: str) -> Cues:
    cues = Cues()
    for kind in kinds:
        cues.add(entries(TABLE["cues"][kind]))
    return cues


_ANY = _cues(*TABLE["cues"])
_DECISION, _TRADEOFF, _CONSTRAINT = _cues("decision"), _cues("tradeoff"), _cues("constraint")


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
    if _TRADEOFF.are_in(said) and (tradeoff := tradeoff_in(said, reason)):
        yield tradeoff
    if PATTERNS["conditional"].search(sentence):
        return
    if _DECISION.are_in(said) and (decision := decision_in(said, reason)):
        yield decision
    if _CONSTRAINT.are_in(said):
        yield from constraints_in(said, reason)
