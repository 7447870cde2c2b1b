"""A correction replaces wrong events in all that was built on them."""

from collections.abc import Collection

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import retitle
from nucleate.graph.concepts.tuning import SAMPLE_WORDS
from nucleate.graph.core.derived import DerivedNode, merge_target
from nucleate.graph.core.history import record
from nucleate.graph.core.quotes import Quotes
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import text_of, topic_of, words_of
from nucleate.graph.decisions.positions import StoredDecision, StoredPosition, StoredTradeoff
from nucleate.graph.decisions.summaries import roots, subjects_in
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.episodes.grouping import retitle_episode
from nucleate.graph.episodes.nodes import LooseSittings, StoredEpisode, StoredSaga, StoredThread, Summarised
from nucleate.graph.facts import tuning
from nucleate.graph.facts.nodes import (
    ASSERTIONS_BY_EVIDENCE,
    Assertion,
    StoredCorrection,
    StoredFact,
    StoredPattern,
)
from nucleate.graph.facts.revision import add_claim, facts_in_slot, retract_fact, with_subject
from nucleate.graph.facts.subjects import valid_since
from nucleate.graph.intents.lifecycle import transition
from nucleate.graph.intents.nodes import BY_A_MODEL
from nucleate.graph.intents.open_items import INTENTS_BY_EVIDENCE
from nucleate.language.reader.claims import Claim, claims_in
from nucleate.language.reader.names import key_of
from nucleate.language.wording.lines import one_line
from nucleate.language.wording.topic_titles import sample_of
from nucleate.schemas import Correct, EdgeType

WHY = "An event that it rested on was corrected."
SUPERSEDED = ("shifted", "reversed", "replaced")


def correct(step: Step[Correct]) -> None:
    """Retract what the wrong events gave rise to. The right fact holds from when the wrong one began."""
    named = [each for each in step.event.replaces if each != step.logged.id]
    claims = claims_in(text_of(step))[: tuning.CLAIMS_PER_EVENT]
    rights = [with_subject(step, claim) for claim in claims]
    wrong, false_words, starts = dict.fromkeys(named), set[str](), []
    for claim, right in zip(claims, rights, strict=True):
        false = [each for each in _false_facts(step, right, named) if not _is_among(each, rights)]
        starts.append(min([valid_since(step, claim), *(each.valid_from for each in false)]))
        for fact in false:
            wrong |= dict.fromkeys(each.event for each in fact.sightings)
            false_words |= roots(subjects_in(fact.object)) or {fact.object}
            if fact.id in step.space.nodes:
                retract_fact(step, fact, [each.event for each in fact.sightings])
    _retract(step, wrong, false_words)
    for right, start in zip(rights, starts, strict=True):
        add_claim(step, right, start)
    note = step.create(StoredCorrection, title=" ".join(step.event.text.split()), replaces=tuple(wrong))
    step.cite(note)
    step.save(note)
    if wrong:
        _amend_derived(step, wrong)


def _false_facts(step: Step, right: Claim, named: list[str]) -> list[StoredFact]:
    """The named events' facts that the claim contradicts or restates, or else any that it contradicts."""
    index = step.space.index(ASSERTIONS_BY_EVIDENCE)
    stated = {each.id: each for event_id in named for each in index.having(event_id)}.values()
    facts = [each for each in stated if isinstance(each, StoredFact) and each.sightings]
    rivals = [each for each in facts_in_slot(step.space, right) if right.ends(each.predicate, each.object)]
    ours = _parts(right)
    near = [each for each in facts if sum(map(str.__eq__, ours, _parts(each.claim))) >= len(ours) - 1]
    return [each for each in facts if each in rivals] or near or [each for each in rivals if each.holds]


def _parts(claim: Claim) -> tuple[str, str, str]:
    return key_of(claim.subject), claim.predicate, key_of(claim.object)


def _is_among(fact: StoredFact, rights: list[Claim]) -> bool:
    return any(_parts(fact.claim) == _parts(each) and not each.ended for each in rights)


def _retract(step: Step, wrong: Collection[str], false_words: set[str]) -> None:
    """Retract what cites the wrong events. If the false words are known, only what has one of them."""

    def is_touched(title: str) -> bool:
        return not false_words or not false_words.isdisjoint(roots(subjects_in(title)))

    assertions, intents = step.space.index(ASSERTIONS_BY_EVIDENCE), step.space.index(INTENTS_BY_EVIDENCE)
    for node in {node.id: node for each in wrong for node in assertions.having(each)}.values():
        if isinstance(node, StoredFact):
            sightings = [each for each in node.sightings if each.annotated or not false_words]
            events = {each.event for each in sightings if each.event in wrong}
            if events and node.id in step.space.nodes:
                retract_fact(step, node, events)
        elif is_touched(node.title) and node.status != "corrected":
            _retract_assertion(step, node, wrong)
    for intent in {intent.id: intent for each in wrong for intent in intents.having(each)}.values():
        if intent.evidence[0] in wrong and (intent.why == BY_A_MODEL or is_touched(intent.title)):
            transition(step, intent, "cancel", WHY)


def _retract_assertion(step: Step, node: Assertion, wrong: Collection[str]) -> None:
    """Mark an assertion as corrected, unless it has other evidence."""
    if not (left := [each for each in node.evidence if each not in wrong]):
        was_current, node.status = node.holds, "corrected"
        record(step, node.id, "completion", "corrected", WHY)
        if was_current and isinstance(node, StoredPosition):
            _restore(step, node)
    elif isinstance(node, StoredPosition):
        node.history = tuple(each for each in node.history if each.event not in wrong)
    elif isinstance(node, StoredPattern):
        node.days, node.evidence = node.days - len(node.evidence) + len(left), left
    step.save(node)


def _restore(step: Step, corrected: StoredPosition) -> None:
    """Restore the position that a corrected one superseded, and revisit the tradeoffs that it resolved."""
    keys = sorted(step.space.edges_at(corrected.id, EdgeType.DERIVED_FROM))
    earlier = [step.space.nodes[key.target] for key in keys if key.source == corrected.id]
    superseded = [each for each in earlier if isinstance(each, StoredPosition) and each.status in SUPERSEDED]
    if restored := max(superseded, key=lambda each: each.first_at, default=None):
        restored.status = "holds"
        step.save(restored)
        record(step, restored.id, "completion", "restored", "What had superseded it was corrected.")
    firm = restored if isinstance(restored, StoredDecision) and restored.confidence != "tentative" else None
    for key in sorted(step.space.edges_at(corrected.id, EdgeType.TRIGGERS)):
        if (tradeoff := step.space.get(StoredTradeoff, key.source)) and tradeoff.decision == corrected.id:
            tradeoff.status = "resolved" if firm else "open"
            tradeoff.resolution, tradeoff.decision = (firm.title, firm.id) if firm else (None, None)
            step.save(tradeoff)


def _amend_derived(step: Step, wrong: Collection[str]) -> None:
    """Amend quotes, titles and summaries. It scans, since corrections are rare and any node may quote."""
    loose = step.space.single(LooseSittings)
    for digest in loose.digests:
        digest.quotes = _amended(step, digest.quotes, wrong)
        step.save(loose)
    nodes = sorted(step.space.every(DerivedNode), key=lambda node: (isinstance(node, Summarised), node.id))
    retitled = {node.id for node in nodes if any(each in wrong for each in node.read_from)}
    for node in nodes:
        borrowed = isinstance(node, StoredEpisode) and not retitled.isdisjoint(node.subjects)
        sitting = node.sitting if isinstance(node, StoredThread) else None
        quoted = [each.event for each in node.quotes + (sitting.quotes if sitting else ())]
        if not any(each in wrong for each in (*quoted, *node.evidence, *node.read_from)) and not borrowed:
            continue
        if sitting:
            sitting.quotes = _amended(step, sitting.quotes, wrong)
        _amend(step, node, wrong)
        step.save(node)
        record(step, node.id, "completion", "corrected", WHY)


def _amend(step: Step, node: DerivedNode, wrong: Collection[str]) -> None:
    if isinstance(node, StoredEntity) and step.logged.id not in node.evidence:
        node.quotes = tuple(each for each in node.quotes if each.event not in wrong)
        if not node.speaks and not node.merged_into:
            node.size = max(0, node.size - sum(each in wrong for each in node.evidence))
            node.status = node.status if node.size else "seed"
        return
    node.quotes = _amended(step, node.quotes, wrong)
    if any(each in wrong for each in node.read_from):
        node.read_from = ()
        if not node.named:
            entity = merge_target(step.space, node.entity) if isinstance(node, StoredSaga) else None
            node.title = entity.title if isinstance(entity, DerivedNode) else one_line(text_of(step))
    if isinstance(node, Cluster):
        terms = topic.terms if (topic := topic_of(step)) else []
        right = sample_of(words_of(step), {term.word for term in terms}, SAMPLE_WORDS)
        node.samples = {
            event_id: right if event_id in wrong else each for event_id, each in node.samples.items()
        }
        node.words = () if right else node.words
        retitle(step, node)
    if isinstance(node, Summarised):
        node.abstract = ""
    if isinstance(node, StoredEpisode):
        retitle_episode(step.space, node)


def _amended(step: Step, quotes: Quotes, wrong: Collection[str]) -> Quotes:
    """Replace the first wrong quote with the correction, and drop the other wrong ones."""
    speaker = one_line(getattr(step.event, "speaker", None) or "")
    text = one_line(text_of(step))
    amended = [
        each._replace(event=step.logged.id, speaker=speaker, text=text) if each.event in wrong else each
        for each in quotes
    ]
    return tuple({each.event: each for each in reversed(amended)}.values())[::-1]
