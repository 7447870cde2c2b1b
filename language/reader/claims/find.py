"""Find the lasting facts in a message: by its verbs, with `data/claims.toml`, and by its nouns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from nucleate.language.lexicon import NUMERALS, entries
from nucleate.language.reader.claims.clauses import (
    PAUSES,
    Subject,
    Verbs,
    assertions_in,
    name_at,
    relation_after,
    subjects_of,
    verbs_at,
)
from nucleate.language.reader.claims.lexicon import (
    ADVERBS,
    BE,
    CLAIMS,
    FAVOURITE,
    FAVOURITES,
    FUTURE,
    HAVE,
    NOUNS,
    RELATIONS,
    SINGULARS,
    SPEAKER,
    add_phrases,
)
from nucleate.language.reader.claims.objects import OLDEST, READERS, Reader
from nucleate.language.reader.claims.phrases import end_of_noun
from nucleate.language.reader.cues import Cues
from nucleate.language.reader.names import key_of
from nucleate.language.reader.names.lexicon import PLACE_LABELS
from nucleate.language.text import Tokens

_GROUPS = [entries(group) for group in CLAIMS["exclusive"]]
_GROUPS += [frozenset((f"has {relation}",)) for relation in CLAIMS["relations"]["one"]]
_GROUPS += [frozenset((f"has favourite {kind}",)) for kind in FAVOURITES.values()]

EXCLUSIVE = {predicate: group for group in _GROUPS for predicate in group}
"""Each predicate that holds one value at a time, and all those that share that one value with it."""

OPPOSITES: dict[str, str] = {
    one: other for pair in CLAIMS["opposites"] for one, other in (pair.split(), pair.split()[::-1])
}

Triple = tuple[str, str, str]

PUTS = frozenset(("keep", "put", "left", "parked", "store", "hid", "moved"))
_WHERE = {
    "in": "is in",
    "into": "is in",
    "to": "is in",
    "on": "is on",
    "under": "is under",
    "behind": "is behind",
}
_PROPERTIES = {"birthday": ("has birthday", "date"), "name": ("is called", "name")}

LONGEST_TAIL = 10
"""How many tokens after an object are searched for a time."""

_DATE = rf"(?:(?:{'|'.join(sorted(SINGULARS['months']))})(?: \d{{4}})?|\d{{4}})"
_SPAN = rf"(?:a few|a couple of|an?|\d+|{'|'.join(NUMERALS)}) (?:day|week|month|year)s?"
_LAST = r"last (?:\w+day|week|weekend|month|year|night|spring|summer|autumn|fall|winter)"
_SINCE = re.compile(
    rf"\b(?:(?:since |in |(?:since )?last ){_DATE}|(?:since )?{_LAST}|for {_SPAN}|{_SPAN} ago|yesterday)\b",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    subject: str
    """A name, a phrase or "I". A phrase that starts with "my " belongs to the speaker."""
    predicate: str
    object: str
    """Empty only in an ending that names no value: "I quit my job"."""
    ended: bool = False
    since_text: str = ""
    """The words that say when it began, or ended: "last March", "for two years"."""

    def ends(self, predicate: str, value: str) -> bool:
        """Whether an earlier fact about the same subject holds no more, given this claim."""
        mine, theirs = key_of(self.object), key_of(value)
        if self.ended:
            return predicate == self.predicate and set(mine.split()) <= set(theirs.split())
        if predicate in EXCLUSIVE.get(self.predicate, ()):
            return (predicate, theirs) != (self.predicate, mine)
        return OPPOSITES.get(self.predicate) == predicate and mine == theirs


class ClaimRule(NamedTuple):
    """A row of `data/claims.toml`, which explains the fields."""

    predicate: str
    read: Reader
    needs: frozenset[str]
    ended: bool = False
    denied: str = ""
    bare: bool = False
    things: bool = False
    then: Mapping[str, str] = {}


def claims_in(text: str) -> list[Claim]:
    """The lasting facts that a message plainly states, each once."""
    claims: list[Claim] = []
    for tokens, until in assertions_in(text, CUES):
        triples = list(_named_relations(tokens, until))
        for subject in subjects_of(tokens, until):
            verbs = verbs_at(tokens.lower, subject.stop)
            triples += _attributes(tokens, subject, verbs)
            claims += _claims_by_rules(tokens, subject, verbs, until)
        claims += (Claim(*triple) for triple in triples)
    return list(dict.fromkeys(claims))


def _claims_by_rules(tokens: Tokens, subject: Subject, verbs: Verbs, until: int) -> Iterator[Claim]:
    lower = tokens.lower
    for rules, at in verbs.matches_in(RULES):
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
                yield from _further_claims(tokens, subject, verbs, rule, stop, until)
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


def _further_claims(
    tokens: Tokens, subject: Subject, verbs: Verbs, rule: ClaimRule, at: int, until: int
) -> Iterator[Claim]:
    """What more is said of the subject: "…at Acme", "…named Miso", "…and work as a vet"."""
    lower = tokens.lower
    word = lower[at]
    if word in rule.then:
        more = Verbs([rule.then[word]], [at + 1], denied=False, ended=verbs.ended)
        yield from _claims_by_rules(tokens, subject, more, until)
    elif word in ("called", "named") and lower[at - 1] in RELATIONS:
        predicate = f"has {RELATIONS[lower[at - 1]]}"
        for span in READERS["name"](tokens, at + 1):
            yield Claim(subject.text, predicate, tokens.text(*span), verbs.ended)
    elif word in ("and", "but") and (not verbs.ended or lower[at + 1] == "now"):
        yield from _claims_by_rules(tokens, subject, verbs_at(lower, at + 1), until)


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


def _named_relations(tokens: Tokens, until: int) -> Iterator[Triple]:
    """Each "my sister Ana" and "our cat is called Miso", wherever in the sentence it stands."""
    lower = tokens.lower
    for at in [at for at, word in enumerate(lower[:until]) if word == "my" or word == "our"]:
        if noun := relation_after(lower, at):
            start = noun + 1 + (lower[noun + 1] in ("is", ","))
            introduced = lower[start] == "named" or (lower[start] == "called" and lower[start - 1] == "is")
            start += introduced
            pet = lower[noun] in NOUNS["pets"] and tokens.written[start] != lower[start]
            stop = name_at(tokens, start, expected=introduced or pet)
            # "You are my friend, Ana" speaks to her, and "my boss is Danish" names no one.
            unclear = (lower[start - 1] == "," and lower[stop] != ",") or (
                lower[start - 1] == "is"
                and (end_of_noun(lower, stop) > stop or lower[stop - 1].endswith("'s"))
            )
            if stop > start and not unclear and lower[at - 1] not in ("not", "like"):
                yield SPEAKER, f"has {RELATIONS[lower[noun]]}", tokens.text(start, stop)


def _attributes(tokens: Tokens, subject: Subject, verbs: Verbs) -> Iterator[Triple]:
    if verbs.denied or verbs.ended or not verbs.words:
        return
    if verbs.words[0] in PUTS and subject.text == SPEAKER and subject.kind == "person":
        yield from _stored_places(tokens, verbs.stops[0])
    elif verbs.words[0] == "be" and subject.kind == "thing":
        yield from _attribute_of(tokens, subject, verbs.stops[0])
    elif verbs.words[:2] == ["be", "my"] and subject.kind == "person" and subject.text != SPEAKER:
        lower, owner = tokens.lower, verbs.stops[1] - 1
        noun = relation_after(lower, owner)
        if noun and end_of_noun(lower, noun) == noun + 1 and not subject.text.startswith("my "):
            yield SPEAKER, f"has {RELATIONS[lower[noun]]}", subject.text
        elif lower[owner + 1] in FAVOURITE and not subject.text.startswith("my "):
            yield SPEAKER, _favourite(lower[owner + 2 : end_of_noun(lower, owner + 1)]), subject.text


def _favourite(kind: list[str]) -> str:
    return f"has favourite {FAVOURITES[kind[0]]}" if len(kind) == 1 and kind[0] in FAVOURITES else "likes"


def _attribute_of(tokens: Tokens, subject: Subject, at: int) -> Iterator[Triple]:
    words = subject.text.split()
    if words[0] == "my" and words[1].lower() in FAVOURITE and len(words) > 2:
        at += tokens.lower[at] in ("definitely", "still")
        predicate = _favourite([word.lower() for word in words[2:]])
        # In "my favourite mug is broken" what follows describes it, and does not name it.
        named = predicate != "likes" or tokens.written[at][0].isupper() or words[-1].lower() in NOUNS["foods"]
        spans = READERS["taste"](tokens, at) if named and not tokens.lower[at].endswith("ed") else []
        if spans:
            stop = spans[-1][1] if predicate != "likes" else spans[0][1]
            yield (
                SPEAKER,
                predicate if tokens.lower[subject.start] == "my" else "likes",
                tokens.text(at, stop),
            )
    elif words[-1].lower() in _PROPERTIES and (words[:-1] == ["my"] or words[-2].endswith("'s")):
        predicate, kind = _PROPERTIES[words[-1].lower()]
        owner = SPEAKER if words[:-1] == ["my"] else " ".join(words[:-1]).removesuffix("'s")
        relation = RELATIONS.get(owner.split()[-1].lower()) if words[0] == "my" else None
        if kind == "name" and relation:
            owner, predicate = SPEAKER, f"has {relation}"
        if words[0] != "the":
            yield from ((owner, predicate, tokens.text(*span)) for span in READERS[kind](tokens, at))


def _stored_places(tokens: Tokens, at: int) -> Iterator[Triple]:
    lower = tokens.lower
    stop = end_of_noun(lower, at)
    if lower[at] in ("the", "my", "our") and stop > at + 1 and lower[stop] in _WHERE:
        thing = f"{'the' if lower[at] == 'the' else 'my'} {tokens.text(at + 1, stop)}"
        if lower[stop - 1] not in NOUNS["abstractions"]:
            yield from (
                (thing, _WHERE[lower[stop]], tokens.text(*span)) for span in READERS["spot"](tokens, stop + 1)
            )


def _by_phrase() -> dict[str, list[ClaimRule]]:
    rules = defaultdict(list)
    for row in CLAIMS["rules"]:
        options = {name: value for name, value in row.items() if name not in ("says", "object", "needs")}
        rule = ClaimRule(read=READERS[row["object"]], needs=entries(row.get("needs", "")), **options)
        for phrase in entries(row["says"]):
            rules[phrase].append(rule)
    return dict(rules)


RULES = _by_phrase()

CUES = Cues()
add_phrases(CUES, RULES)
CUES.add(NOUNS["occupations"], after=("a", "an"), within=4)
CUES.add(NOUNS["kin"] | NOUNS["pets"] | NOUNS["vehicles"] | NOUNS["belongings"], after=HAVE, within=5)
CUES.add(NOUNS["spots"] | PLACE_LABELS, after=(BE - {"m", "am", "be"}) | PUTS, within=7)
CUES.add([*RELATIONS, *FAVOURITE, "name", "birthday"], after=("my", "our", "s"), within=2)
CUES.add([*NUMERALS.keys() - {"one"}, *map(str, range(1, OLDEST + 1))], after=BE | {"now"})
CUES.add([*NOUNS["diets"], "allergy", "intolerance", "intolerant"])
CUES.add(NOUNS["schools"], after=("go", "goes"), within=5)
CUES.add(["from", "into"], after=BE | ADVERBS)
