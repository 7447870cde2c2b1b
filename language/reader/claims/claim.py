"""A claim, and which earlier ones it puts an end to."""

from typing import NamedTuple

from nucleate.language.lexicon import entries
from nucleate.language.reader.claims.lexicon import CLAIMS, FAVOURITES, RELATIONS
from nucleate.language.reader.names import key_of

SPEAKER = "I"

_GROUPS = [entries(group) for group in CLAIMS["exclusive"]]
_GROUPS += [frozenset((f"has {relation}",)) for relation in CLAIMS["relations"]["one"]]
_GROUPS += [frozenset((f"has favourite {kind}",)) for kind in FAVOURITES.values()]

EXCLUSIVE = {predicate: group for group in _GROUPS for predicate in group}
"""Each predicate that holds one value at a time, and all those that share that one value with it."""

OPPOSITES: dict[str, str] = {
    one: other for pair in CLAIMS["opposites"] for one, other in (pair.split(), pair.split()[::-1])
}
PREDICATES = frozenset(
    [rule["predicate"] or rule["denied"] for rule in CLAIMS["rules"]]
    + [f"has {relation}" for relation in RELATIONS.values()]
).union(EXCLUSIVE)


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
