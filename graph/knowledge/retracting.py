"""Taking back the facts, states, positions and intents that wrong events gave rise to."""

from collections.abc import Collection

from nucleate.graph.history import record
from nucleate.graph.intents.grounds import Grounds
from nucleate.graph.intents.life import move
from nucleate.graph.knowledge.facts import strike
from nucleate.graph.knowledge.holding import Holdings
from nucleate.graph.knowledge.wording import roots, subjects_in
from nucleate.graph.nodes.fact import StoredFact
from nucleate.graph.nodes.held import Held
from nucleate.graph.nodes.position import StoredDecision, StoredPosition, StoredTradeoff
from nucleate.graph.nodes.state import StoredPattern
from nucleate.graph.step import Step
from nucleate.schemas import EdgeType

WHY = "An event that it rested on was corrected."
BY_A_MODEL = "A language model read it in the message."
SUPERSEDED = ("shifted", "reversed", "replaced")


def retract(step: Step, wrong: Collection[str], false_words: set[str]) -> None:
    """Where it is known which fact was false, what else the rules read in the same messages stands."""

    def is_touched(title: str) -> bool:
        return not false_words or not false_words.isdisjoint(roots(subjects_in(title)))

    holdings, grounds = step.space.index(Holdings), step.space.index(Grounds)
    for node in {node.id: node for each in wrong for node in holdings.resting_on(each)}.values():
        if isinstance(node, StoredFact):
            said = [each for each in node.sightings if each.annotated or not false_words]
            if (
                events := {each.event for each in said if each.event in wrong}
            ) and node.id in step.space.nodes:
                strike(step, node, events)
        elif is_touched(node.title) and node.status != "corrected":
            _take_back(step, node, wrong)
    for intent in {intent.id: intent for each in wrong for intent in grounds.resting_on(each)}.values():
        if intent.evidence[0] in wrong and (intent.why == BY_A_MODEL or is_touched(intent.title)):
            move(step, intent, "cancel", WHY)


def _take_back(step: Step, node: Held, wrong: Collection[str]) -> None:
    """One that has other evidence stands."""
    if not (left := [each for each in node.evidence if each not in wrong]):
        stood, node.status = node.holds, "corrected"
        record(step, node.id, "completion", "corrected", WHY)
        if stood and isinstance(node, StoredPosition):
            _restore(step, node)
    elif isinstance(node, StoredPosition):
        node.history = tuple(each for each in node.history if each.event not in wrong)
    elif isinstance(node, StoredPattern):
        node.days, node.evidence = node.days - len(node.evidence) + len(left), left
    step.save(node)


def _restore(step: Step, false: StoredPosition) -> None:
    """What it had superseded holds again, and a tradeoff that it had resolved is open or that one's."""
    keys = sorted(step.space.edges_at(false.id, EdgeType.DERIVED_FROM))
    earlier = [step.space.nodes[key.target] for key in keys if key.source == false.id]
    superseded = [each for each in earlier if isinstance(each, StoredPosition) and each.status in SUPERSEDED]
    if heir := max(superseded, key=lambda each: each.first_at, default=None):
        heir.status = "holds"
        step.save(heir)
        record(step, heir.id, "completion", "restored", "What had superseded it was corrected.")
    firm = heir if isinstance(heir, StoredDecision) and heir.confidence != "tentative" else None
    for key in sorted(step.space.edges_at(false.id, EdgeType.TRIGGERS)):
        if (tradeoff := step.space.get(StoredTradeoff, key.source)) and tradeoff.decision == false.id:
            tradeoff.status = "resolved" if firm else "open"
            tradeoff.resolution, tradeoff.decision = (firm.title, firm.id) if firm else (None, None)
            step.save(tradeoff)
