"""Recording a decision, and whether it reinforces, shifts or reverses the last one on its topic."""

from nucleate.graph.core.history import record
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.decisions import tuning
from nucleate.graph.decisions.positions import Stated, StoredDecision, add_history, create_position
from nucleate.graph.decisions.summaries import (
    SHIFTING,
    Words,
    parse_summary,
    roots,
    same_topic,
    shared_words,
    subjects_in,
    things_in,
    undo_each_other,
)
from nucleate.graph.facts.nodes import current_assertions
from nucleate.language.embedding.word_bags import opposed, word_similarity
from nucleate.language.lexicon import root_of
from nucleate.schemas import EdgeType, limits
from nucleate.schemas.events.records import Confidence, Relation


def decide(step: Step, stated: Stated, confidence: Confidence, hint: Relation | None) -> StoredDecision:
    """A repeat adds to the earlier decision. Anything else is a new decision, which supersedes that one."""
    earlier = last_on_topic(step.space, stated, hinted=hint is not None)
    relation = earlier and (hint or relation_to(earlier, stated))
    if earlier and relation == "reinforcement":
        if step.at >= earlier.last_at and (earlier.confidence, confidence) != ("committed", "held"):
            earlier.confidence = confidence
        add_history(step, earlier, relation, stated, confidence=confidence)
        return earlier
    decision = create_position(step, StoredDecision, stated, confidence=confidence)
    if earlier is None:
        add_history(step, decision, "stated", stated, confidence=confidence)
        step.announce("decision.made", decision, "It is the first decision on its topic.")
        return decision
    if not stated.topic and (earlier.named_topic or not decision.topic):
        decision.topic, decision.named_topic = earlier.topic, earlier.named_topic
    late = step.at < earlier.first_at
    add_history(step, decision, "stated" if late else str(relation), stated, confidence=confidence)
    supersede(step, *((decision, earlier) if late else (earlier, decision)), reverses=relation == "reversal")
    return decision


def supersede(step: Step, old: StoredDecision, new: StoredDecision, *, reverses: bool) -> None:
    old.status = "reversed" if reverses else "shifted"
    if new.previous != old.id:
        old.previous, new.previous = old.previous or new.previous, old.id
    why = f'"{new.title}" {"reverses" if reverses else "shifts"} "{old.title}".'
    step.save(old)
    step.save(new)
    step.link(new.id, EdgeType.DERIVED_FROM, old.id)
    record(step, old.id, "completion", old.status, why, new.id)
    if new.evidence[-1:] == [step.logged.id]:
        evidence = [*old.evidence[1 - limits.EVIDENCE_IDS :], step.logged.id]
        step.announce(f"decision.{old.status}", old, why, evidence=evidence)


def last_on_topic(space: Space, stated: Stated, *, hinted: bool = False) -> StoredDecision | None:
    """The current decision on the same topic. A hint says that there is one, so the closest will do."""
    current = current_assertions(space, StoredDecision, tuning.COMPARED)
    found = next((each for each in current if same_topic(stated.topic_words, subjects_in(each.topic))), None)
    found = found or next((each for each in current if _shares_options(stated, each)), None)
    if found or not hinted:
        return found
    closest = max(current, key=lambda each: word_similarity(stated.things, each.things), default=None)
    return (
        closest
        if closest and word_similarity(stated.things, closest.things) >= tuning.LOOSELY_CLOSE
        else None
    )


def _shares_options(stated: Stated, earlier: StoredDecision) -> bool:
    """Whether one rejects or repeats what the other chose. It is used where a topic was only guessed."""
    new, old = parse_summary(stated.summary), parse_summary(earlier.title)
    if stated.topic and earlier.named_topic:
        return False
    if new.kept and roots(new.kept) == roots(old.kept):
        return True
    ours, theirs = things_in(" ".join(new.kept)), things_in(" ".join(old.kept))
    clash = roots(new.rejected) & roots(theirs) or roots(old.rejected) & roots(ours)
    repeat = ours and roots(ours) <= roots(theirs) and not stated.topic_words
    given = subjects_in(stated.topic or "")[-1:], subjects_in(earlier.topic)[-1:] * earlier.named_topic
    return bool(clash or repeat or shared_words(given[0], theirs) or shared_words(given[1], ours))


def relation_to(earlier: StoredDecision, stated: Stated) -> Relation:
    new, old = parse_summary(stated.summary), parse_summary(earlier.title)
    topic = roots(subjects_in(earlier.topic) + stated.topic_words)
    for one, other in ((new, old), (old, new)):
        if (roots(one.rejected) - roots(one.kept)) & (roots(other.kept) - roots(other.rejected)):
            return "reversal"
    if opposed(new.kept, old.kept) or undo_each_other(stated.summary, earlier.title):
        return "reversal"
    ours, theirs = _without(new.kept, topic), _without(old.kept, topic)
    common = roots(ours) & roots(theirs)
    if (new.numbers and new.numbers != old.numbers and (common or not ours)) or new.plain & SHIFTING:
        return "shift"
    if roots(ours) <= common:
        return "reinforcement"
    return "shift" if common or not theirs else "reversal"


def _without(words: Words, topic: set[str]) -> Words:
    return tuple(word for word in words if root_of(word) not in topic and word not in ("keep", "keeping"))
