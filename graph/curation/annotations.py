"""What a language model has added: titles, summaries, and the facts and intents that the rules missed."""

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.core.history import record
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.decisions.summaries import roots
from nucleate.graph.entities.references import resolve_nodes
from nucleate.graph.episodes.nodes import Summarised
from nucleate.graph.facts.nodes import ASSERTIONS_BY_EVIDENCE, CORRECTIONS, StoredFact
from nucleate.graph.facts.revision import add_claim, facts_in_slot, with_subject
from nucleate.graph.facts.subjects import is_first_person
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import Deadline, set_deadline
from nucleate.graph.intents.lifecycle import raise_intent
from nucleate.graph.intents.nodes import BY_A_MODEL, StoredIntent
from nucleate.graph.intents.open_items import INTENTS_BY_EVIDENCE, OpenItems
from nucleate.graph.intents.schedule import save_intent
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.reader.claims import Claim
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Annotation
from nucleate.schemas.events.commands import FoundFact, FoundIntent


def check_annotation(space: Space, logged: LoggedEvent[Annotation]) -> str | None:
    annotation = logged.event
    if space.index(CORRECTIONS).having(*annotation.evidence):
        return "its evidence has been corrected"
    if annotation.node and not _described(space, logged):
        return "the space has no such concept, episode or saga with that evidence"
    return None


def annotate(step: Step[Annotation]) -> None:
    annotation = step.event
    if check_annotation(step.space, step.logged):
        return
    if annotation.node and (node := _described(step.space, step.logged)):
        _describe(step, node, annotation)
    if annotation.role != "assistant":
        for fact in annotation.facts:
            _add_fact(step, fact, annotation)
        for intent in annotation.intents:
            _add_intent(step, intent, annotation)


def _described(space: Space, logged: LoggedEvent[Annotation]) -> Cluster | Summarised | None:
    (node,) = resolve_nodes(space, logged, logged.event.node or "")
    if isinstance(node, Cluster | Summarised) and not set(node.evidence).isdisjoint(logged.event.evidence):
        return node
    return None


def _describe(step: Step, node: Cluster | Summarised, annotation: Annotation) -> None:
    """Set the node's title and summary. A title that the owner gave is kept."""
    node.read_from = tuple(annotation.evidence)
    if not node.named:
        node.title = one_line(annotation.title or node.title)
    if isinstance(node, Summarised):
        node.abstract = " ".join((annotation.summary or "").split())
    step.save(node)
    record(step, node.id, "compression", "described", "A language model described it.")


def _add_fact(step: Step, found: FoundFact, annotation: Annotation) -> None:
    """Add the model's fact, unless the rules have already read the same part of the message."""
    (event_id,) = annotation.evidence
    if annotation.role == "other" and not annotation.speaker and is_first_person(found.subject):
        return
    claim = with_subject(step, Claim(found.subject, one_line(found.predicate), found.object, found.ended))
    named = roots(content_words_in(claim.object))
    same_thing = [
        each
        for each in step.space.index(ASSERTIONS_BY_EVIDENCE).having(event_id)
        if isinstance(each, StoredFact) and named & roots(content_words_in(each.object))
    ]
    known = (each for fact in (*facts_in_slot(step.space, claim), *same_thing) for each in fact.sightings)
    if not any(each.event == event_id and not each.annotated for each in known):
        add_claim(step, claim, step.at, event_id)


def _add_intent(step: Step, found: FoundIntent, annotation: Annotation) -> None:
    (event_id,) = annotation.evidence
    words = content_words_in(f"{found.title} {found.quote}")
    if known := _same_task(step, event_id, found):
        step.cite(known, event_id)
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
    save_intent(step, intent)


def _same_task(step: Step, event_id: str, found: FoundIntent) -> StoredIntent | None:
    """An intent from the same message that shares a word, or an unfinished one with all the title's words."""
    title = roots(content_words_in(found.title))
    mentioned = title | roots(content_words_in(found.quote))
    for intent in step.space.index(INTENTS_BY_EVIDENCE).having(event_id):
        # The model's own findings in one message differ by their titles, and may share a quote.
        own = step.announced("intent.crystallized", intent)
        theirs = roots(content_words_in(intent.title) + (() if own else intent.words))
        if theirs == title or (not own and (not theirs or theirs & mentioned)):
            return intent
    intents = (each for each in step.space.index(OpenItems).sharing(title) if isinstance(each, StoredIntent))
    return next((each for each in intents if title <= roots(content_words_in(each.title))), None)
