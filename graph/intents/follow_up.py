"""Later messages reinforce, start, postpone, finish or cancel an intent."""

from nucleate.graph.calendar.entries import StoredTime
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import deadline_of, set_deadline, times_in
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.lifecycle import move, update
from nucleate.graph.intents.links import Link, links_of, mention, strongest
from nucleate.graph.intents.open_items import OpenItems
from nucleate.graph.intents.ownership import owns, take_on
from nucleate.graph.intents.schedule import keep
from nucleate.graph.intents.utterance import turns_before, utterance_of


def follow_up(step: Step) -> None:
    bearings = links_of(step)
    if _withdraw_declined(step, bearings):
        return
    for bearing in strongest(bearings).values():
        intent = bearing.matter
        if not isinstance(intent, StoredIntent) or step.at < intent.crystallized_at:
            continue
        if bearing.act == "done":
            _finish(step, intent, bearing)
        elif bearing.act == "cancel":
            move(step, intent, "cancel", "A later message calls it off.")
        elif utterance_of(step).role != "assistant":
            _reinforce(step, intent, [each for each in bearings if each.matter is intent], bearing)


def _finish(step: Step, intent: StoredIntent, bearing: Link) -> None:
    if intent.rule:
        step.cite(intent.id, intent.evidence)
        mention(step, intent, bearing.clause)
    move(step, intent, "finish", "A later message shows that it is done.")


def _reinforce(step: Step, intent: StoredIntent, bearings: list[Link], main: Link) -> None:
    said = utterance_of(step)
    step.cite(intent.id, intent.evidence)
    moved = intent.kind != "emergent" and _reschedule(step, intent, main, bearings)
    mention(step, intent, main.clause)
    if said.role == "user" and owns(said, intent):
        if not intent.answered:
            intent.answered, intent.new_at = True, None
        if main.clause.acts.ack >= tuning.REPLY_CHANCE:
            take_on(said, intent)
    if intent.status == "dismissed":
        keep(step, intent)
    elif main.act == "progress" and intent.status != "in_progress":
        move(step, intent, "start", "A later message shows that it is begun.")
    elif intent.status == "expired" or (moved and intent.status == "snoozed"):
        move(step, intent, "start" if intent.begun else "reopen", "It has come up again.")
    elif moved:
        update(step, intent, "A later message changes when it is due.")
    else:
        keep(step, intent)


def _reschedule(step: Step, intent: StoredIntent, main: Link, bearings: list[Link]) -> bool:
    """Any time that is named gives an undated intent one. A dated one moves only when that is meant."""
    said = utterance_of(step)
    for bearing in (each for each in (main, *bearings) if each.may_change):
        clause, acts = bearing.clause, bearing.clause.acts
        reminder, postponed = said.asks_for_reminder(clause), bearing.postponing >= tuning.POSTPONING_CHANCE
        meant = reminder or postponed or acts.new + acts.postpone + acts.ack > acts.none + acts.about
        if not meant and not (times_in(said, [clause]) and intent.due is None and acts.progress < acts.about):
            continue
        deadline = deadline_of(said, [clause], moved=postponed)
        # "I'll do it tonight", in answer to "by Friday", is a plan, and leaves the limit where it is.
        if deadline and not (
            intent.due and acts.ack > acts.postpone + acts.new and not (reminder or postponed)
        ):
            intent.reminder, intent.anchor, intent.anchor_words = intent.reminder or reminder, None, ()
            return set_deadline(step, intent, deadline)
    return False


def _withdraw_declined(step: Step, bearings: list[Link]) -> bool:
    """A request that the owner turns down at once was never theirs."""
    said = utterance_of(step)
    if said.role != "user" or not any(clause.acts.decline >= tuning.REPLY_CHANCE for clause in said.clauses):
        return False
    if any(clause.acts.ack + clause.acts.postpone >= tuning.REPLY_CHANCE for clause in said.clauses):
        return False
    asked = (
        each
        for turn in turns_before(step)[:2]
        for each in step.space.index(OpenItems).by_event.get(turn.id, ())
    )
    open_requests = [
        each
        for key in sorted(asked)
        if (each := step.space.get(StoredIntent, key)) and not each.answered and owns(said, each)
    ]
    named = [each for each in open_requests if any(bearing.matter is each for bearing in bearings)]
    for intent in named or open_requests:
        step.remove(intent)
        if deadline := step.space.get(StoredTime, intent.deadline):
            step.remove(deadline)
        step.announce("intent.retracted", intent, "The owner declined the request.")
    return bool(open_requests)
