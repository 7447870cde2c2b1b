"""Passing conditions: a cold, a sore knee, a trip."""

from collections.abc import Iterator
from typing import NamedTuple

from nucleate.language.lexicon import entries, table
from nucleate.language.reader.claims.clauses import Subject, Verbs, assertions_in, subjects_of, verbs_at
from nucleate.language.reader.claims.lexicon import SPEAKER, add_phrases
from nucleate.language.reader.claims.phrases import end_of_noun
from nucleate.language.reader.cues import Cues
from nucleate.language.reader.names.lexicon import ANYWHERE

_TABLE = table("states")
_BODY_PARTS = entries(_TABLE["body_parts"])
_DEGREES = entries(_TABLE["degrees"])
_ELSEWHEN = entries(_TABLE["elsewhen"])
_TRIPS = entries(_TABLE["trips"])
_ENDINGS = dict.fromkeys(entries(_TABLE["endings"]), True)
_ACHES = dict.fromkeys(entries(_TABLE["aches"]), False)
_INJURIES = dict.fromkeys(entries(_TABLE["injuries"]), False)
_COURSES = dict.fromkeys(entries(_TABLE["onsets"]), False) | dict.fromkeys(
    entries(_TABLE["recoveries"]), True
)

_AILMENTS = {
    name.removeprefix("a ").removeprefix("an ").removeprefix("the "): f"has {name}"
    for name in _TABLE["ailments"]
}
_AILMENTS |= {f"sore {part}": f"has a sore {part}" for part in _BODY_PARTS}
_DAYS: dict[str, int] = {f"has {name}": days for name, days in _TABLE["ailments"].items()}
_DAYS |= {f"has a sore {part}": _TABLE["sore_days"] for part in _BODY_PARTS}
_DAYS |= {f"has an injured {part}": _TABLE["injury_days"] for part in _BODY_PARTS}
_DAYS |= {name: state["days"] for name, state in _TABLE["states"].items()}

_PHRASES = {
    phrase: (name, role)
    for name, state in _TABLE["states"].items()
    for role in ("says", "over", "denies")
    for phrase in entries(state.get(role, ""))
}
_COVERS = {name: entries(state.get("covers", "")) for name, state in _TABLE["states"].items()}
_COVERS = {
    name: frozenset(f"has {ailment}" for ailment in _TABLE["ailments"]) if "ailments" in covered else covered
    for name, covered in _COVERS.items()
}
_COVERS |= {f"has a sore {part}": frozenset((f"has an injured {part}",)) for part in _BODY_PARTS}

_CUES = Cues()
add_phrases(_CUES, _PHRASES)
_CUES.add(
    [*_AILMENTS, "back home", "back from", "back at", "off sick", "on holiday", "on vacation", "on call"]
)
_CUES.add(_BODY_PARTS, after=("my", "his", "her"), within=2)


class StateClaim(NamedTuple):
    subject: str
    """As in a `Claim`."""
    text: str
    """From a closed list, so the same state always has the same words."""
    resolved: bool
    days: int
    """How long such a state usually lasts."""

    def ends(self, text: str) -> bool:
        """Whether an earlier state of the same subject is over: feeling better ends a cold too."""
        return self.resolved and (text == self.text or text in _COVERS.get(self.text, ()))


def states_in(text: str) -> list[StateClaim]:
    """The passing conditions that a message says have begun or are over, each once."""
    states = []
    for tokens, until in assertions_in(text, _CUES):
        lower = tokens.lower
        for subject in subjects_of(tokens, until if _ELSEWHEN.isdisjoint(lower) else 0):
            verbs = verbs_at(lower, subject.stop)
            mine = subject.kind == "thing"
            found = next(_of_a_part(subject, verbs) if mine else _of_a_person(lower, subject, verbs), None)
            if found and "used" not in lower[subject.stop : subject.stop + 2]:
                name, resolved = found
                states.append(StateClaim(SPEAKER if mine else subject.text, name, resolved, _DAYS[name]))
    return list(dict.fromkeys(states))


def _of_a_person(lower: list[str], subject: Subject, verbs: Verbs) -> Iterator[tuple[str, bool]]:
    if subject.kind == "unsaid" and lower[subject.start] not in ("got", "caught", "feeling", "woke"):
        # "Back home now" and "off sick today" leave out the verb as well.
        verbs = verbs._replace(words=["be", *verbs.words], stops=[subject.stop, *verbs.stops])
    for (name, role), stop in verbs.matches_in(_PHRASES):
        if verbs.denied == (role == "denies") and _is_complete(lower, stop, subject):
            yield name, role == "over" or verbs.ended
    if verbs.denied:
        return
    for over, at in verbs.matches_in(_COURSES):
        while lower[at] in _DEGREES or lower[at] in ("really", "very"):
            at += 1
        ailment = _AILMENTS.get(" ".join(lower[at : end_of_noun(lower, at)]))
        if ailment and (lower[at] != "cold" or lower[at - 1] in _DEGREES):
            yield ailment, over or verbs.ended
    for _, at in verbs.matches_in(_INJURIES):
        stop = end_of_noun(lower, at + 1) if lower[at] in ("my", "his", "her") else at
        if stop > at and lower[stop - 1] in _BODY_PARTS:
            yield f"has an injured {lower[stop - 1]}", False


def _is_complete(lower: list[str], stop: int, subject: Subject) -> bool:
    """Whether nothing follows that changes the sense: "sick of it", "better at chess"."""
    last, word = lower[stop - 1], lower[stop]
    if last == "from":
        origin = lower[stop : end_of_noun(lower, stop)]
        return not _TRIPS.isdisjoint(origin) or ANYWHERE.get(" ".join(origin)) == "place"
    if word in ("of", "about", "than", "from", "by", "knowing", "off") or (
        last == "better" and word in ("at", "in", "with", "when")
    ):
        return False
    if subject.kind == "unsaid":
        return not word[0].isalnum() or word in ("now", "today", "this", "again", "until")
    return end_of_noun(lower, stop) == stop or word in ("out", "here", "all")


def _of_a_part(subject: Subject, verbs: Verbs) -> Iterator[tuple[str, bool]]:
    """What is said of "my cold" or "my knee"."""
    owner, _, noun = subject.text.lower().partition(" ")
    part = noun.split()[-1]
    name = _AILMENTS.get(noun) or (
        _AILMENTS[f"sore {part}"] if part in _BODY_PARTS and owner == "my" else None
    )
    if name and owner in ("my", "the") and not verbs.denied:
        for over, _ in verbs.matches_in(_ENDINGS if noun in _AILMENTS else _ENDINGS | _ACHES):
            yield name, over or verbs.ended
