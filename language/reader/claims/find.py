"""From a message to its claims."""

import re
from collections.abc import Iterator

from nucleate.language.lexicon import NUMERALS
from nucleate.language.reader.claims.assertions import PAUSES, assertions_in
from nucleate.language.reader.claims.attributes import attributes, named_relations
from nucleate.language.reader.claims.claim import SPEAKER, Claim
from nucleate.language.reader.claims.clauses import Subject, Verbs, subjects_of, verbs_at
from nucleate.language.reader.claims.lexicon import FUTURE, NOUNS, RELATIONS, SINGULARS
from nucleate.language.reader.claims.objects import READERS
from nucleate.language.reader.claims.rules import CUES, RULES, ClaimRule
from nucleate.language.text import Tokens

LONGEST_TAIL = 10
"""How many tokens after an object are searched for a time."""

_DATE = rf"(?:(?:{'|'.join(sorted(SINGULARS['months']))})(?: \d{{4}})?|\d{{4}})"
_SPAN = rf"(?:a few|a couple of|an?|\d+|{'|'.join(NUMERALS)}) (?:day|week|month|year)s?"
_LAST = r"last (?:\w+day|week|weekend|month|year|night|spring|summer|autumn|fall|winter)"
_SINCE = re.compile(
    rf"\b(?:(?:since |in |(?:since )?last ){_DATE}|(?:since )?{_LAST}|for {_SPAN}|{_SPAN} ago|yesterday)\b",
    re.IGNORECASE,
)


def claims_in(text: str) -> list[Claim]:
    """The lasting facts that a message plainly states, each once."""
    claims: list[Claim] = []
    for tokens, until in assertions_in(text, CUES):
        triples = list(named_relations(tokens, until))
        for subject in subjects_of(tokens, until):
            verbs = verbs_at(tokens.lower, subject.stop)
            triples += attributes(tokens, subject, verbs)
            claims += _stated(tokens, subject, verbs, until)
        claims += (Claim(*triple) for triple in triples)
    return list(dict.fromkeys(claims))


def _stated(tokens: Tokens, subject: Subject, verbs: Verbs, until: int) -> Iterator[Claim]:
    lower = tokens.lower
    for rules, at in verbs.among(RULES):
        for rule in rules:
            predicate = rule.denied if verbs.denied else rule.predicate
            if not predicate or not _fits(rule, subject, lower, at) or not (spans := rule.read(tokens, at)):
                continue
            stop = spans[-1][1]
            tail = _tail(lower, stop)
            if not FUTURE.isdisjoint(lower[stop:tail]) or (verbs.ended and rule.ended):
                return
            since = _SINCE.search(f"{tokens.text(stop, tail)} | {_lead(tokens, subject.start)}")
            ended = verbs.ended or rule.ended
            for span in spans:
                value = _value(tokens, *span)
                yield Claim(subject.text, predicate, value, ended, since[0] if since else "")
            if stop < until and not verbs.denied:
                yield from _carried_on(tokens, subject, verbs, rule, stop, until)
            return


def _fits(rule: ClaimRule, subject: Subject, lower: list[str], at: int) -> bool:
    if rule.things != (subject.kind == "thing") or (subject.kind == "unsaid" and not rule.bare):
        return False
    # "Artists like Monet" has no verb, and one person takes "likes".
    if (
        subject.text != SPEAKER
        and not rule.things
        and lower[subject.stop] in ("like", "love", "work", "play")
    ):
        return False
    if rule.things and lower[subject.stop - 1] in NOUNS["abstractions"]:
        return False
    return not rule.needs or not rule.needs.isdisjoint(lower[at : _tail(lower, at)])


def _carried_on(
    tokens: Tokens, subject: Subject, verbs: Verbs, rule: ClaimRule, at: int, until: int
) -> Iterator[Claim]:
    """What more is said of the subject: "…at Acme", "…named Miso", "…and work as a vet"."""
    lower = tokens.lower
    word = lower[at]
    if word in rule.then:
        more = Verbs([rule.then[word]], [at + 1], denied=False, ended=verbs.ended)
        yield from _stated(tokens, subject, more, until)
    elif word in ("called", "named") and lower[at - 1] in RELATIONS:
        predicate = f"has {RELATIONS[lower[at - 1]]}"
        for span in READERS["name"](tokens, at + 1):
            yield Claim(subject.text, predicate, tokens.text(*span), verbs.ended)
    elif word in ("and", "but") and (not verbs.ended or lower[at + 1] == "now"):
        yield from _stated(tokens, subject, verbs_at(lower, at + 1), until)


def _tail(lower: list[str], at: int) -> int:
    """Where the clause ends."""
    stop = at
    while stop - at < LONGEST_TAIL and lower[stop][0].isalnum() and lower[stop] not in ("and", "but", "so"):
        stop += 1
    return stop


def _lead(tokens: Tokens, at: int) -> str:
    """The few words that open the sentence, if the subject comes straight after them."""
    words = [word for word in tokens.written[:at] if word != "\n" and word not in PAUSES]
    return " ".join(words) if len(words) <= 4 else ""


def _value(tokens: Tokens, start: int, stop: int) -> str:
    return " ".join(tokens.written[start:stop]).replace(" .", ".").replace(" ,", ",")
