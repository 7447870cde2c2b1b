"""A correction replaces wrong events in all that was built on them."""

from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import text_of
from nucleate.graph.curation.retraction import amend_derived, retract
from nucleate.graph.facts import tuning
from nucleate.graph.facts.nodes import Assertions, StoredCorrection, StoredFact
from nucleate.graph.facts.revision import note_fact, resolved, rivals_of, strike
from nucleate.graph.facts.subjects import since
from nucleate.graph.facts.wording import roots, subjects_in
from nucleate.language.reader.claims import Claim, claims_in
from nucleate.language.reader.names import key_of
from nucleate.schemas import Correct


def correct(step: Step) -> None:
    """The right fact holds from when the wrong one was thought to."""
    assert isinstance(step.event, Correct)
    named = [each for each in step.event.replaces if each != step.logged.id]
    claims = claims_in(text_of(step))[: tuning.CLAIMS_AN_EVENT]
    rights = [resolved(step, claim) for claim in claims]
    wrong, false_words, starts = dict.fromkeys(named), set[str](), []
    for claim, right in zip(claims, rights, strict=True):
        false = [each for each in _false_facts(step, right, named) if not _is_among(each, rights)]
        starts.append(min([since(step, claim), *(each.valid_from for each in false)]))
        for fact in false:
            wrong |= dict.fromkeys(each.event for each in fact.sightings)
            false_words |= roots(subjects_in(fact.object)) or {fact.object}
            if fact.id in step.space.nodes:
                strike(step, fact, [each.event for each in fact.sightings])
    retract(step, wrong, false_words)
    for right, start in zip(rights, starts, strict=True):
        note_fact(step, right, start)
    note = StoredCorrection(
        id=step.new_id(StoredCorrection),
        title=" ".join(step.event.text.split()),
        replaces=(*wrong,),
        first_at=step.at,
        last_at=step.at,
        evidence=[],
    )
    step.cite(note.id, note.evidence)
    step.save(note)
    if wrong:
        amend_derived(step, wrong)


def _false_facts(step: Step, right: Claim, named: list[str]) -> list[StoredFact]:
    """Those of the named events that it restates with a difference, or else those that it contradicts."""
    index = step.space.index(Assertions)
    stated = {each.id: each for event_id in named for each in index.citing(event_id)}.values()
    facts = [each for each in stated if isinstance(each, StoredFact) and each.sightings]
    rivals = [each for each in rivals_of(step.space, right) if right.ends(each.predicate, each.object)]
    ours = _parts(right)
    near = [each for each in facts if sum(map(str.__eq__, ours, _parts(each.claim))) >= len(ours) - 1]
    return [each for each in facts if each in rivals] or near or [each for each in rivals if each.holds]


def _parts(claim: Claim) -> tuple[str, str, str]:
    return key_of(claim.subject), claim.predicate, key_of(claim.object)


def _is_among(fact: StoredFact, rights: list[Claim]) -> bool:
    return any(_parts(fact.claim) == _parts(each) and not each.ended for each in rights)
