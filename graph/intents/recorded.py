"""Applying an event's records: what a reader that can no longer be run had made of it."""

from collections.abc import Iterable

from nucleate.graph.calendar.entries import StoredTime
from nucleate.graph.concepts.clustering import cluster_of
from nucleate.graph.core.preferences import Preferences, profile_of
from nucleate.graph.core.records import Change, Due, Raised, State
from nucleate.graph.core.speakers import is_owners
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import Deadline, deadline_among, follow_entry, set_deadline
from nucleate.graph.intents.lifecycle import Trigger, announce_raised, raise_intent, transition, update_intent
from nucleate.graph.intents.nodes import Habit, StoredIntent, TimePhrase
from nucleate.graph.intents.open_items import INTENTS_BY_EVIDENCE
from nucleate.graph.intents.schedule import INTENTS_BY_ALARM, save_intent
from nucleate.graph.intents.utterance import utterance_of
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.text import PARSED_CHARACTERS, split_sentences
from nucleate.language.wording.lines import one_line
from nucleate.schemas import limits
from nucleate.schemas.nodes.base import IntentStatus

TRIGGERS: dict[IntentStatus | None, Trigger] = {
    "open": "reopen",
    "in_progress": "start",
    "snoozed": "snooze",
    "done": "finish",
    "cancelled": "cancel",
    "dismissed": "dismiss",
}
KEPT_WHY = "You or an agent acted on it before its message was read again."


def raise_recorded(step: Step) -> None:
    """Raise the recorded intents under their ids. If another rule has raised one, the record corrects it."""
    if not (step.logged.recorded and step.logged.recorded.raised):
        return
    secrets = {word for each in (step.logged, *step.space.recent) for word in each.secret_words}
    for raised in (each.masked(secrets) for each in step.logged.recorded.raised):
        if not (raised.fallback and _was_found_again(step, raised)):
            _raise(step, raised)


def _was_found_again(step: Step, raised: Raised) -> bool:
    """Whether the intent exists, perhaps under another id. A command then finds it by its evidence."""
    if raised.id in step.space.nodes:
        return True
    for intent in step.space.index(INTENTS_BY_EVIDENCE).having(step.logged.id, *raised.earlier):
        repeated = not (raised.words or step.announced("intent.crystallized", intent))
        if repeated or raised.is_task(intent.words) or intent.kind == raised.kind == "emergent":
            return True
    return False


def _raise(step: Step, raised: Raised) -> None:
    title = one_line(raised.title or _sentence_with(step, raised.words))
    words = (raised.words or content_words_in(title))[: tuning.OWN_WORDS]
    fields = raised.model_dump(include={"kind", "priority", "asked_by", "reminder"}) | {
        "title": title,
        "why": raised.why or KEPT_WHY,
        "density": raised.density or tuning.STATED_WEIGHT,
        "threshold": raised.threshold or profile_of(step.space).task_threshold,
        "last_speaker": utterance_of(step).speaker,
    }
    intent = step.space.get(StoredIntent, raised.id) or raise_intent(
        step, [*raised.earlier, step.logged.id], words, id=raised.id, **fields
    )
    for name, value in (fields | {"words": words}).items():
        setattr(intent, name, value)
    intent.learn(content_words_in(title))
    intent.learn(utterance_of(step).words)
    if raised.anchor:
        follow_entry(step, intent, raised.anchor, raised.anchored_at)
    else:
        _set_due(step, intent, raised.due)
        intent.anchor, intent.anchor_words = None, raised.anchor_words
    if raised.habit and (cluster := cluster_of(step)):
        step.save(Habit(id=Habit.prefix + cluster.id, intent=intent.id))
    intent.habit = raised.habit
    _plan_first_nudge(step, intent)
    save_intent(step, intent)
    announce_raised(step, intent)


def _plan_first_nudge(step: Step, intent: StoredIntent) -> None:
    intent.awaits_answer = bool(intent.asked_by) and len(intent.evidence) == 1
    intent.answered, intent.new_at = not intent.awaits_answer, None
    if intent.awaits_answer:
        intent.new_at = step.at + tuning.UNANSWERED_FOR
    elif intent.kind == "emergent":
        intent.new_at = step.at
    elif intent.reminder and not intent.due:
        intent.new_at = intent.morning(step.at, 1)


def _sentence_with(step: Step, words: Iterable[str]) -> str:
    """The message's sentence with the most of these words, and the fewest of its other intents' words."""
    ours = set(words)
    taken = {word for each in step.saved(StoredIntent) for word in each.words} - ours

    def fit(sentence: str) -> tuple[int, int, int]:
        found = set(content_words_in(sentence))
        return len(found & ours), -len(found & taken), len(found)

    sentences = filter(str.strip, split_sentences(step.event.wording[:PARSED_CHARACTERS]))
    sentence = max(sentences, key=fit, default="Reminder").strip().removesuffix(".")
    return sentence[:1].upper() + sentence[1:]


def _deadline_in_message(step: Step, intent: StoredIntent) -> Deadline | None:
    phrase = TimePhrase.whole(_sentence_with(step, intent.words), step.at)._replace(reminder=intent.reminder)
    day_first = step.space.single(Preferences).reads_day_first(step.zone_name)
    return deadline_among(phrase.times(step.zone, day_first=day_first), phrase)


def _set_due(step: Step, intent: StoredIntent, due: Due | None) -> None:
    if not (due and due.at):
        set_deadline(step, intent, _deadline_in_message(step, intent) if due else None)
        return
    # The first release did not note that a routine names a zone of its own.
    zoned = bool(due.rule and (stated := _deadline_in_message(step, intent)) and stated.zoned)
    why = intent.why
    set_deadline(step, intent, Deadline(due.at, due.by, due.rule, due.text, zoned=zoned))
    intent.why, intent.zone, intent.zone_guessed = why, due.zone or intent.zone, due.zone_guessed
    intent.all_day = due.all_day
    if node := step.space.get(StoredTime, intent.deadline):
        node.all_day = due.all_day
        step.save(node)


def apply_changes(step: Step) -> None:
    for change in step.logged.recorded.changes if step.logged.recorded else ():
        if intent := step.space.get(StoredIntent, change.intent):
            _apply(step, intent, change)


def _apply(step: Step, intent: StoredIntent, change: Change) -> None:
    trigger = TRIGGERS.get(change.status)
    if change.cites:
        step.cite(intent)
        intent.learn(utterance_of(step).words)
        intent.last_speaker, intent.awaits_answer = utterance_of(step).speaker, False
        trigger = trigger or ("reopen" if intent.status == "expired" else None)
    if change.cites or change.is_verdict:
        intent.last_at = max(intent.last_at, step.at)
        if change.is_verdict or (not intent.answered and is_owners(step.event, step.space)):
            intent.answered, intent.new_at = True, None
    if change.due:
        intent.anchor, intent.anchor_words = None, ()
        _set_due(step, intent, change.due)
    if trigger == "snooze" and intent.matchable and intent.status != "dismissed":
        intent.snoozed_until = change.snoozed_until or intent.snoozed_until or step.at + tuning.SNOOZE
    save_intent(step, intent)
    if trigger:
        transition(step, intent, trigger, change.why or "It has come up again.")
    elif change.due:
        update_intent(step, intent, "A later message changes when it is due.")


def restore_states(step: Step) -> None:
    """Give each intent its recorded state, and skip the nudges that are recorded as stale."""
    if not (recorded := step.logged.recorded):
        return
    for state in recorded.states:
        if (intent := step.space.get(StoredIntent, state.intent)) and _still_holds(step, intent, state):
            _restore(step, intent, state)
    if before := recorded.stale_before:
        for intent in step.space.index(INTENTS_BY_ALARM).up_to(before.timestamp()):
            # History's nudges are skipped when it ends, and until then a replay sends them.
            if not intent.imported_at:
                intent.nudged_through, intent.owed_at = max(intent.nudged_through, before), None
                save_intent(step, intent)


def _still_holds(step: Step, intent: StoredIntent, state: State) -> bool:
    """Unlike the first release, the rules distrust a wrong clock, and move a routine with its owner."""
    latest = max(step.now, step.logged.received) + limits.CLOCK_LEAD
    if any(each and each > latest for each in (state.nudged_through, state.missed_at, state.woke_at)):
        return False
    return not intent.rule or (state.zone == intent.zone and state.due is not None)


def _restore(step: Step, intent: StoredIntent, state: State) -> None:
    if not intent.rule and (state.due, state.all_day) != (intent.due, intent.all_day):
        due = Due(at=state.due, all_day=state.all_day, by=intent.by, zone_guessed=intent.zone_guessed)
        _set_due(step, intent, due if state.due else None)
    for name in state.model_fields_set - {"intent", "follows_calendar"}:
        setattr(intent, name, getattr(state, name))
    save_intent(step, intent)
