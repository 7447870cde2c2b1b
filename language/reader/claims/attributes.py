"""Claims that hang on a noun, not on a verb: "my sister Ana", "my birthday is…", "I keep the key in…"."""

from collections.abc import Iterator

from nucleate.language.reader.claims.claim import SPEAKER
from nucleate.language.reader.claims.clauses import Subject, Verbs, name_at, relation_after
from nucleate.language.reader.claims.lexicon import FAVOURITE, FAVOURITES, NOUNS, RELATIONS
from nucleate.language.reader.claims.objects import READERS
from nucleate.language.reader.claims.phrases import end_of_noun
from nucleate.language.text import Tokens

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


def named_relations(tokens: Tokens, until: int) -> Iterator[Triple]:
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


def attributes(tokens: Tokens, subject: Subject, verbs: Verbs) -> Iterator[Triple]:
    if verbs.denied or verbs.ended or not verbs.words:
        return
    if verbs.words[0] in PUTS and subject.text == SPEAKER and subject.kind == "person":
        yield from _put_away(tokens, verbs.stops[0])
    elif verbs.words[0] == "be" and subject.kind == "thing":
        yield from _property(tokens, subject, verbs.stops[0])
    elif verbs.words[:2] == ["be", "my"] and subject.kind == "person" and subject.text != SPEAKER:
        lower, owner = tokens.lower, verbs.stops[1] - 1
        noun = relation_after(lower, owner)
        if noun and end_of_noun(lower, noun) == noun + 1 and not subject.text.startswith("my "):
            yield SPEAKER, f"has {RELATIONS[lower[noun]]}", subject.text
        elif lower[owner + 1] in FAVOURITE and not subject.text.startswith("my "):
            yield SPEAKER, _favourite(lower[owner + 2 : end_of_noun(lower, owner + 1)]), subject.text


def _favourite(kind: list[str]) -> str:
    return f"has favourite {FAVOURITES[kind[0]]}" if len(kind) == 1 and kind[0] in FAVOURITES else "likes"


def _property(tokens: Tokens, subject: Subject, at: int) -> Iterator[Triple]:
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


def _put_away(tokens: Tokens, at: int) -> Iterator[Triple]:
    lower = tokens.lower
    stop = end_of_noun(lower, at)
    if lower[at] in ("the", "my", "our") and stop > at + 1 and lower[stop] in _WHERE:
        thing = f"{'the' if lower[at] == 'the' else 'my'} {tokens.text(at + 1, stop)}"
        if lower[stop - 1] not in NOUNS["abstractions"]:
            yield from (
                (thing, _WHERE[lower[stop]], tokens.text(*span)) for span in READERS["spot"](tokens, stop + 1)
            )
