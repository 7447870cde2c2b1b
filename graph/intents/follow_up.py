"""Later messages reinforce, start, postpone, finish or cancel an intent, unless they only echo a nudge."""

from nucleate.graph.calendar.entries import StoredTime
from nucleate.graph.core.speakers import role_of
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import deadline_of, set_deadline
from nucleate.graph.intents.lifecycle import transition, update_intent
from nucleate.graph.intents.matching import Link, links_of, record_mention, strongest_links
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.open_items import OpenItems
from nucleate.graph.intents.ownership import assign_to_speaker, owns
from nucleate.graph.intents.schedule import save_intent
from nucleate.graph.intents.utterance import turns_before, utterance_of
from nucleate.language.lexicon import root_of
from nucleate.schemas import Chat


def follow_up(step: Step) -> None:
    links = links_of(step)
    if _withdraw_declined(step, links):
        return
    for link in strongest_links(links).values():
        intent = link.item
        if not isinstance(intent, StoredIntent) or step.at < intent.crystallized_at:
            continue
        if link.act == "done":
            _finish(step, intent, link)
        elif link.act == "cancel":
            transition(step, intent, "cancel", "A later message calls it off.")
        elif utterance_of(step).role != "assistant":
            _reinforce(step, intent, [each for each in links if each.item is intent], link)


def _finish(step: Step, intent: StoredIntent, link: Link) -> None:
    if intent.rule:
        step.cite(intent)
        record_mention(step, intent, link.clause)
    transition(step, intent, "finish", "A later message shows that it is done.")


def _reinforce(step: Step, intent: StoredIntent, links: list[Link], main: Link) -> None:
    message = utterance_of(step)
    step.cite(intent)
    moved = intent.kind != "emergent" and _reschedule(step, intent, main, links)
    record_mention(step, intent, main.clause)
    if message.role == "user" and owns(message, intent):
        if not intent.answered:
            intent.answered, intent.new_at = True, None
        if main.clause.acts.ack >= tuning.REPLY_PROBABILITY:
            assign_to_speaker(message, intent)
    if intent.status == "dismissed":
        save_intent(step, intent)
    elif main.act == "progress" and intent.status != "in_progress":
        transition(step, intent, "start", "A later message shows that it is begun.")
    elif intent.status == "expired" or (moved and intent.status == "snoozed"):
        transition(step, intent, "start" if intent.begun else "reopen", "It has come up again.")
    elif moved:
        update_intent(step, intent, "A later message changes when it is due.")
    else:
        save_intent(step, intent)


def _reschedule(step: Step, intent: StoredIntent, main: Link, links: list[Link]) -> bool:
    """Any time that is named dates an undated intent. A dated one moves only if the speaker means that."""
    message = utterance_of(step)
    for link in (each for each in (main, *links) if each.may_change):
        clause, acts = link.clause, link.clause.acts
        reminder = clause.reminder
        postponed = link.postponing >= tuning.POSTPONING_PROBABILITY
        meant = reminder or postponed or acts.new + acts.postpone + acts.ack > acts.none + acts.about
        takes_any_time = intent.due is None and acts.progress < acts.about
        if not meant and not (takes_any_time and message.times_in(clause)):
            continue
        deadline = deadline_of(message, clause, moved=postponed)
        # "I'll do it tonight", in answer to "by Friday", is a plan, and leaves the limit where it is.
        only_a_plan = intent.due and acts.ack > acts.postpone + acts.new and not (reminder or postponed)
        if deadline and not only_a_plan:
            intent.reminder, intent.anchor, intent.anchor_words = intent.reminder or reminder, None, ()
            return set_deadline(step, intent, deadline)
    return False


def _withdraw_declined(step: Step, links: list[Link]) -> bool:
    """Remove the requests that the owner declines at once, and return whether there were any."""
    message = utterance_of(step)
    declines = any(clause.acts.decline >= tuning.REPLY_PROBABILITY for clause in message.clauses)
    if message.role != "user" or not declines:
        return False
    if any(clause.acts.ack + clause.acts.postpone >= tuning.REPLY_PROBABILITY for clause in message.clauses):
        return False
    by_event = step.space.index(OpenItems).by_event
    asked = (each for turn in turns_before(step)[:2] for each in by_event.get(turn.id, ()))
    open_requests = [
        each
        for key in sorted(asked)
        if (each := step.space.get(StoredIntent, key)) and not each.answered and owns(message, each)
    ]
    named = [each for each in open_requests if any(link.item is each for link in links)]
    for intent in named or open_requests:
        step.remove(intent)
        if deadline := step.space.get(StoredTime, intent.deadline):
            step.remove(deadline)
        step.announce("intent.retracted", intent, "The owner declined the request.")
    return bool(open_requests)


def mark_echo(step: Step[Chat]) -> None:
    """Mark an assistant's message that only repeats a reminder, so that it does not reinforce anything.

    It is an echo if it speaks of reminding, or has half of the words of an intent.
    """
    if role_of(step.event, step.space) != "assistant":
        return
    message = utterance_of(step)
    roots = set(message.roots)
    step.is_echo = "remind" in message.text.lower() or any(
        2 * len(roots.intersection(map(root_of, item.words))) >= len(item.words)
        for item in step.space.index(OpenItems).sharing(roots)
        if isinstance(item, StoredIntent)
    )
