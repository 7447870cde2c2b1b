"""The end of a refold, and what forgetting must not change: a dismissal, a nudge, a moved occurrence."""

from datetime import datetime

from nucleate.graph.calendar.entries import Entries, StoredTime, localize
from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.log import Forgot, Tombstone
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.anchoring import Anchored, follow
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.lifecycle import move, update
from nucleate.graph.intents.nudge_replies import Nudges, SentNudge
from nucleate.graph.intents.ranking import nudge_text, why_now, zone_label
from nucleate.graph.intents.schedule import keep
from nucleate.schemas import Calendar, Nudge
from nucleate.schemas.signals import NudgeReason


def announce_refold(step: Step) -> None:
    step.announce("space.refolded", None, "The space was folded again from its stored events.")


def announce_erasure(step: Step) -> None:
    step.announce("space.erased", None, "All that the space held was removed.")


def keep_dismissed(step: Step) -> None:
    """The dismissal's own anchors miss an heir that is founded by something said after it."""
    assert isinstance(step.event, Forgot)
    for left in map(set, step.event.dismissed):
        shares = {
            intent.id: (shared, intent)
            for intent in step.space.every(StoredIntent)
            if (shared := len(left.intersection(map(event_node_id, intent.evidence))))
        }
        if shares and all(intent.status != "dismissed" for _, intent in shares.values()):
            survivor = max(sorted(shares), key=lambda each: shares[each][0])
            move(step, shares[survivor][1], "dismiss", "The owner dismissed it.")


def keep_nudges(step: Step) -> None:
    """A refold is silent. So send a recent nudge that the outbox lacks, and do not repeat one that it has."""
    assert isinstance(step.event, Forgot)
    if (nudged := step.event.nudged) is None:
        return
    for intent_id, at in sorted(nudged.kept.items()):
        intent = step.space.get(StoredIntent, intent_id)
        # A nudge from a simulated future does not count once the tick that led there is forgotten.
        if intent and intent.alarm and intent.alarm <= at <= max(step.now, step.logged.received):
            intent.nudged_through, intent.held_until = at, None
            keep(step, intent)
    latest = {each.intent: each.at for each in step.space.single(Nudges).sent if each.at > nudged.since}
    for intent_id, at in latest.items():
        intent = step.space.get(StoredIntent, intent_id)
        if intent and intent_id not in nudged.kept and _is_still_wanted(intent, at, step.now):
            _send_again(step, intent, at)


def _is_still_wanted(intent: StoredIntent, sent_at: datetime, now: datetime) -> bool:
    put_off = intent.last_at > sent_at and intent.due is not None and intent.due > now
    return intent.live and intent.status != "snoozed" and not put_off


def _send_again(step: Step, intent: StoredIntent, sent_at: datetime) -> None:
    reason: NudgeReason = "due" if intent.due else "new"
    if intent.due and intent.due > step.now and not intent.reminder:
        reason = "missed" if intent.missed_at else "due_soon"
    nudge = Nudge(
        text=nudge_text(intent, reason, step.now),
        reason=reason,
        priority=intent.priority,
        timezone=zone_label(intent),
        stale_at=sent_at + tuning.STALE_AFTER,
    )
    step.announce("intent.nudge", intent, why_now(intent, step.now), nudge=nudge)
    nudges = step.space.single(Nudges)
    sent = SentNudge(step.signal_id("intent.nudge", intent.id), intent.id, sent_at)
    nudges.sent = (*nudges.sent, sent)[-tuning.ANSWERABLE_NUDGES :]
    step.save(nudges)


def keep_cancelled(step: Step) -> None:
    """Without its exception, a series would have the occurrence at its usual time again."""
    assert isinstance(step.event, Tombstone)
    if (occurrence := step.event.occurrence) is None:
        return
    entry = Calendar(space=step.event.space, status="cancelled", **occurrence.model_dump())
    known = step.space.index(Entries).by_uid.get(entry.uid, {}).get(entry.recurrence_id)
    node = StoredTime(
        id=known.id if known else step.new_id(StoredTime),
        kind="entry",
        title="",
        start=None,
        end=None,
        all_day=False,
        entry=entry,
        revised_at=occurrence.at,
    )
    localize(node, entry.zone or step.zone_name)
    step.save(node)
    for intent in step.space.index(Anchored).having("anchor", entry.uid):
        if follow(step, intent, entry.uid, intent.anchored_at or intent.crystallized_at):
            update(step, intent, "Its deadline follows a calendar entry.")
