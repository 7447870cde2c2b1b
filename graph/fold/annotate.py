"""What a language model has added: titles, summaries, and the facts and intents that the rules missed."""

from nucleate.graph.checks import check
from nucleate.graph.history import record
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import Deadline, set_deadline
from nucleate.graph.intents.grounds import Grounds
from nucleate.graph.intents.matters import Matters
from nucleate.graph.intents.raising import raise_intent
from nucleate.graph.intents.schedule import keep
from nucleate.graph.knowledge.facts import note_fact, resolved, rivals_of
from nucleate.graph.knowledge.holding import Holdings
from nucleate.graph.knowledge.retracting import BY_A_MODEL
from nucleate.graph.knowledge.subjects import is_own
from nucleate.graph.knowledge.wording import roots
from nucleate.graph.log import LoggedEvent
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.episode import Summarised
from nucleate.graph.nodes.fact import StoredFact
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.preferences import profile_of
from nucleate.graph.rules import Stage, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.upkeep.naming import named_nodes
from nucleate.language.claims import Claim
from nucleate.language.gists import telling_in
from nucleate.language.lines import one_line
from nucleate.schemas import Annotation
from nucleate.schemas.events.annotating import FoundFact, FoundIntent


def _described(space: Space, logged: LoggedEvent, annotation: Annotation) -> Cluster | Summarised | None:
    (node,) = named_nodes(space, logged, annotation.node or "")
    if isinstance(node, Cluster | Summarised) and not set(node.evidence).isdisjoint(annotation.evidence):
        return node
    return None


@check(Annotation)
def fits(space: Space, logged: LoggedEvent) -> str | None:
    annotation = logged.event
    assert isinstance(annotation, Annotation)
    if any(each in space.index(Holdings).corrections for each in annotation.evidence):
        return "its evidence has been corrected"
    if annotation.node and not _described(space, logged, annotation):
        return "the space has no such concept, episode or saga with that evidence"
    return None


@rule(Stage.NOTICE, Annotation)
def annotate(step: Step) -> None:
    annotation = step.event
    assert isinstance(annotation, Annotation)
    if fits(step.space, step.logged):
        return
    if annotation.node and (node := _described(step.space, step.logged, annotation)):
        _describe(step, node, annotation)
    if annotation.role != "assistant":
        for fact in annotation.facts:
            _add_fact(step, fact, annotation)
        for intent in annotation.intents:
            _add_intent(step, intent, annotation)


def _describe(step: Step, node: Cluster | Summarised, annotation: Annotation) -> None:
    """The owner's title stays."""
    node.read_from = tuple(annotation.evidence)
    if not node.named:
        node.title = one_line(annotation.title or node.title)
    if isinstance(node, Summarised):
        node.abstract = " ".join((annotation.summary or "").split())
    step.save(node)
    record(step, node.id, "compression", "described", "A language model described it.")


def _add_fact(step: Step, found: FoundFact, annotation: Annotation) -> None:
    """Where the rules have read the same part of the message, their reading stands."""
    (event_id,) = annotation.evidence
    if annotation.role == "other" and not annotation.speaker and is_own(found.subject):
        return
    claim = resolved(step, Claim(found.subject, one_line(found.predicate), found.object, found.ended))
    named = roots(telling_in(claim.object))
    same_thing = [
        each
        for each in step.space.index(Holdings).resting_on(event_id)
        if isinstance(each, StoredFact) and named & roots(telling_in(each.object))
    ]
    known = (each for fact in (*rivals_of(step.space, claim), *same_thing) for each in fact.sightings)
    if not any(each.event == event_id and not each.annotated for each in known):
        note_fact(step, claim, step.at, event_id)


def _add_intent(step: Step, found: FoundIntent, annotation: Annotation) -> None:
    (event_id,) = annotation.evidence
    words = telling_in(f"{found.title} {found.quote}")
    if known := _same_task(step, event_id, found):
        step.cite(known.id, known.evidence, event_id)
        step.save(known)
        return
    asked = annotation.role == "other"
    intent = raise_intent(
        step,
        [event_id],
        words,
        title=one_line(found.title),
        kind="stated",
        asked_by=one_line(annotation.speaker or "someone") if asked else None,
        density=tuning.STATED_WEIGHT,
        threshold=profile_of(step.space).task_threshold,
        why=BY_A_MODEL,
        last_speaker=annotation.speaker,
    )
    set_deadline(step, intent, Deadline(found.due, by=True) if found.due else None)
    keep(step, intent)


def _same_task(step: Step, event_id: str, found: FoundIntent) -> StoredIntent | None:
    """One from the same message that shares a word, or an unfinished one that has all of the title's."""
    title = roots(telling_in(found.title))
    said = title | roots(telling_in(found.quote))
    for intent in step.space.index(Grounds).resting_on(event_id):
        # The model's own findings in one message differ by their titles, and may share a quote.
        own = step.announced("intent.crystallized", intent)
        theirs = roots(telling_in(intent.title) + (() if own else intent.words))
        if theirs == title or (not own and (not theirs or theirs & said)):
            return intent
    intents = (each for each in step.space.index(Matters).sharing(title) if isinstance(each, StoredIntent))
    return next((each for each in intents if title <= roots(telling_in(each.title))), None)
