"""How like a matter a clause is, in its words and in their meaning."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from nucleate.graph.intents import tuning
from nucleate.graph.intents.utterance import Utterance
from nucleate.graph.nodes.matter import Matter
from nucleate.graph.ordered import Ordered
from nucleate.language.gists import CACHED_GISTS, Gist, gist
from nucleate.language.verbs import VERBS, root_of
from nucleate.language.wordlists import word_list

VERB_ROOTS = frozenset(map(root_of, VERBS))
HANDIWORK = frozenset(map(root_of, word_list("handiwork")))


class Wording(NamedTuple):
    """A matter's words, made ready for comparing."""

    gist: Gist
    """Its own words come first, and then those around it."""

    own: dict[str, float]
    """How much each root of its own words tells."""

    own_words: int


def wording_of(matter: Matter) -> Wording:
    return _wording(matter.words, matter.around)


@lru_cache(maxsize=CACHED_GISTS)
def _wording(words: tuple[str, ...], around: tuple[str, ...]) -> Wording:
    whole = gist(words + around)
    return Wording(whole, {root: whole.weights.get(root, 0.0) for root in map(root_of, words)}, len(words))


class Likeness(NamedTuple):
    overall: float
    overlap: float
    """The lesser of the shares that each has of the other's words."""

    features: list[float]
    same_words: bool = False
    other_object: bool = False
    """The clause states a task, and it is plainly another."""


def likeness(
    said: Utterance, clause: Gist, matter: Wording, by_root: Mapping[str, Ordered], *, restates: bool
) -> Likeness:
    """`by_root` says which matters have each word."""
    ours, theirs, own = clause.weights, matter.gist.weights, matter.own
    things = shared = around = rarity = 0.0
    for root in filter(theirs.__contains__, ours):
        rarity = max(rarity, 1 / len(by_root[root].pairs))
        if root in own:
            shared += own[root]
            things += 0 if root in VERB_ROOTS else own[root]
        else:
            around += ours[root]
    beside = [own.get(root, 0.0) for root in said.roots if root in theirs and root not in ours]
    beside_own, all_ours = math.fsum(beside), math.fsum(ours.values()) or 1
    of_theirs, of_ours = shared / (math.fsum(own.values()) or 1), shared / all_ours
    matches, meaning = clause.likeness(matter.gist), clause.cosine(matter.gist)
    near = [*sorted(matches[: matter.own_words], reverse=True), 0.0, 0.0]
    features = [
        min(things, 2),
        min(shared - things, 1),
        min(around, 2),
        min(beside_own, 2),
        min(len(beside), 3) / 2,
        of_theirs,
        of_ours,
        rarity,
        2 * near[0],
        2 * near[1],
        2 * max(matches[matter.own_words :], default=0.0),
        3 * meaning,
        3 * said.gist.cosine(matter.gist),
    ]
    overall = things + (around + beside_own) / 2 + near[0] + 2 * meaning
    overlap = min(of_theirs, (shared + around) / all_ours)
    if not restates:
        return Likeness(overall, overlap, features)
    same = min(of_theirs, of_ours) >= tuning.SAME_WORDS_SHARE and _numbers(own) == _numbers(ours)
    return Likeness(overall, overlap, features, same, _is_other_task(own, ours, bool(things)))


def _is_other_task(theirs: dict[str, float], ours: dict[str, float], share_a_thing: bool) -> bool:
    """Each names a thing or a number that the other does not; or "oil the gate" meets "paint the gate"."""
    only_theirs, only_ours = theirs.keys() - ours, ours.keys() - theirs
    if only_theirs - VERB_ROOTS and only_ours - VERB_ROOTS:
        return not share_a_thing or bool(_numbers(theirs) and _numbers(ours) - _numbers(theirs))
    return len(only_theirs) == len(only_ours) == 1 and (only_theirs | only_ours) <= HANDIWORK


def _numbers(roots: dict[str, float]) -> set[str]:
    return set(filter(str.isdigit, roots))
