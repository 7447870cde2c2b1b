"""The life cycle of an intent: the threshold to raise it, creating it, and its status transitions."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal

from nucleate.graph.concepts.clustering import cluster_of
from nucleate.graph.core.history import record
from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.preferences import FACTOR_BOUNDS, Preferences
from nucleate.graph.core.records import Raised
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.ownership import owners_in, thread_of
from nucleate.graph.intents.schedule import complete_occurrence, occurrences_from, save_intent
from nucleate.graph.intents.utterance import utterance_of
from nucleate.language.embedding.word_bags import bag_embedding, cached_bag_embedding
from nucleate.schemas import EdgeType, TopicCalibration, limits
from nucleate.schemas.events import Verdict
from nucleate.schemas.nodes.base import IntentStatus
from nucleate.schemas.nodes.structure import Debt

Trigger = Literal["reopen", "start", "snooze", "finish", "cancel", "dismiss", "expire"]

_ENDINGS: dict[Trigger, IntentStatus] = {"finish": "done", "cancel": "cancelled", "dismiss": "dismissed"}
_WORK: dict[Trigger, IntentStatus] = {"reopen": "open", "start": "in_progress", "snooze": "snoozed"}

TRANSITIONS: dict[IntentStatus, dict[Trigger, IntentStatus]] = {
    "open": _WORK | _ENDINGS | {"expire": "expired"},
    "in_progress": _WORK | _ENDINGS | {"expire": "expired"},
    "snoozed": _WORK | _ENDINGS,
    "expired": _WORK | _ENDINGS,
    "done": {"reopen": "open"},
    "cancelled": {"reopen": "open"},
    "dismissed": {"reopen": "open"},
}

SIGNALS: dict[IntentStatus, str] = {
    "done": "intent.done",
    "cancelled": "intent.cancelled",
    "dismissed": "intent.cancelled",
    "expired": "intent.expired",
}
DEBTS: dict[IntentStatus, Debt] = {
    "expired": "decay",
    "done": "completion",
    "cancelled": "completion",
    "dismissed": "completion",
}

JUST_BEFORE = timedelta(microseconds=1)
VERDICT_REASONS: dict[Verdict, str] = {
    "accept": "The owner accepted it.",
    "modify": "The owner changed it.",
    "dismiss": "The owner dismissed it.",
    "snooze": "The owner snoozed it.",
    "done": "The owner marked it as done.",
}

LEAST_FACTOR, MOST_FACTOR = FACTOR_BOUNDS


def raise_intent(step: Step, evidence: Sequence[str], words: Sequence[str], **fields: Any) -> StoredIntent:
    """Create and announce an intent with this evidence. The caller completes it, and calls `save_intent`."""
    cited = list(dict.fromkeys(evidence))
    intent = StoredIntent(
        id=fields.pop("id", None) or _new_id(step, words),
        crystallized_at=step.at,
        last_at=step.at,
        nudged_through=step.at - JUST_BEFORE,
        zone=step.zone_name,
        thread=thread_of(step),
        evidence=cited[-limits.EVIDENCE_IDS :],
        words=tuple(words[: tuning.OWN_WORDS]),
        **{"owners": owners_in(step)} | fields,
    )
    for number, event_id in enumerate(cited):
        step.link(event_node_id(event_id), EdgeType.REINFORCES if number else EdgeType.GROUNDS, intent.id)
    if cluster := cluster_of(step):
        step.link(cluster.id, EdgeType.TRIGGERS, intent.id)
    announce_raised(step, intent)
    return intent


def _new_id(step: Step, words: Sequence[str]) -> str:
    """A task that is recorded on the message keeps its id, and no other task gets that id."""
    recorded = step.logged.recorded.raised if step.logged.recorded else ()
    for raised in recorded:
        if raised.id not in step.space.nodes and raised.is_task(words) and _fits_best(step, raised, words):
            return raised.id
    taken = {raised.id for raised in recorded if raised.words}
    while (new := step.new_id(StoredIntent)) in taken:
        pass
    return new


def _fits_best(step: Step, raised: Raised, words: Sequence[str]) -> bool:
    """Whether no other task in the message has more of the record's words."""
    message = utterance_of(step)
    tasks = (message.words_of(each) for each in message.clauses if each.acts.new >= tuning.TASK_PROBABILITY)
    return all(raised.shared_words(other) <= raised.shared_words(words) for other in tasks)


def announce_raised(step: Step, intent: StoredIntent) -> None:
    measured = {"density": intent.density, "threshold": intent.threshold}
    step.announce("intent.crystallized", intent, intent.why, **measured)


def transition(step: Step, intent: StoredIntent, trigger: Trigger, why: str) -> None:
    """Change the status, if `TRANSITIONS` allows it. Finishing a routine finishes only one occurrence."""
    status = TRANSITIONS[intent.status].get(trigger)
    if status is None:
        return
    if trigger != "expire":
        intent.owed_at = None
        if not intent.live:
            _resume(step, intent)
    if status == "done" and intent.rule and complete_occurrence(intent, step.at):
        status, why = "open", "This occurrence is done."
    if status != intent.status:
        record(step, intent.id, DEBTS.get(status, "accumulation"), status, why)
    intent.status, intent.begun = status, status == "in_progress" or (intent.begun and status == "expired")
    intent.closed_by = step.logged.id if status in _ENDINGS.values() else None
    if status != "snoozed":
        intent.snoozed_until = None
    if status in SIGNALS:
        save_intent(step, intent)
        step.announce(SIGNALS[status], intent, why)
    else:
        update_intent(step, intent, why)


def _resume(step: Step, intent: StoredIntent) -> None:
    """Skip the nudges that fell due while the intent was closed."""
    since = step.at - JUST_BEFORE if intent.rule else step.present - tuning.LATE_AFTER
    intent.nudged_through = max(intent.nudged_through, since)
    if intent.rule and intent.due and intent.due < step.at:
        intent.due = next(occurrences_from(intent, step.at), intent.due)


def update_intent(step: Step, intent: StoredIntent, why: str) -> None:
    save_intent(step, intent)
    if not step.announced("intent.crystallized", intent):
        step.announce("intent.updated", intent, why)


def named_intent(space: Space, logged: LoggedEvent, intent_id: str) -> StoredIntent | None:
    """The intent that a command names: by its id or, if a refold gave it another, by its evidence."""
    if (intent := space.get(StoredIntent, intent_id)) or not logged.anchors:
        return intent
    sharing = [(len({*each.evidence} & {*logged.anchors}), each.id) for each in space.every(StoredIntent)]
    shared, survivor = max(sharing, default=(0, ""))
    return space.get(StoredIntent, survivor) if shared else None


def check_transition(space: Space, logged: LoggedEvent, intent_id: str, trigger: Trigger) -> str | None:
    """Return why the transition is refused, or else record the intent's evidence for `named_intent`."""
    if (intent := space.get(StoredIntent, intent_id)) is None:
        return f"the space has no intent {intent_id!r}"
    if trigger not in TRANSITIONS[intent.status]:
        return f"the intent is {intent.status}; 'accept' reopens it"
    logged.anchors = tuple(intent.evidence)
    return None


def threshold_for(step: Step, base: float, words: Sequence[str]) -> float:
    """The profile's threshold, scaled by the space's eagerness and by the feedback on this topic."""
    topic, eagerness = _calibration_for(step, words), step.space.single(Preferences).eagerness
    factor = tuning.EAGERNESS_FACTORS[eagerness] * (topic.factor if topic else 1)
    return round(base * min(MOST_FACTOR, max(LEAST_FACTOR, factor)), 4)


def least_threshold(step: Step, base: float) -> float:
    """A lower bound on `threshold_for`, whatever the topic."""
    calibrated = step.space.single(Preferences).calibration
    return round(base * LEAST_FACTOR, 4) if calibrated else threshold_for(step, base, ())


def calibrate(step: Step, words: Sequence[str], *, welcome: bool) -> None:
    """Lower the topic's threshold after a welcome intent, and raise it after a dismissed one."""
    if not words:
        return
    preferences = step.space.single(Preferences)
    topic = _calibration_for(step, words) or TopicCalibration(words=list(words))
    factor = topic.factor * (tuning.WELCOME_FACTOR if welcome else tuning.DISMISSAL_FACTOR)
    topic.factor = round(min(MOST_FACTOR, max(LEAST_FACTOR, factor)), 4)
    topic.welcomed, topic.dismissed = topic.welcomed + welcome, topic.dismissed + (not welcome)
    others = [each for each in preferences.calibration if each is not topic]
    preferences.calibration = (*others, topic)[-tuning.CALIBRATED_TOPICS :]
    step.save(preferences)


def _calibration_for(step: Step, words: Sequence[str]) -> TopicCalibration | None:
    topics = step.space.single(Preferences).calibration
    if not topics:
        return None
    ours = bag_embedding(words)
    cosines = [ours.cosine(cached_bag_embedding(tuple(each.words))) for each in topics]
    return topics[cosines.index(max(cosines))] if max(cosines) >= tuning.SAME_TOPIC_COSINE else None
