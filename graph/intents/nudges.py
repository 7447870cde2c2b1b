"""Sending the nudges that `schedule` planned, within quiet hours and the daily budget, and wording them."""

from datetime import datetime, time, timedelta
from typing import Any

from nucleate.graph.core.clock import came_through_kafka, instant, zone_or_offset
from nucleate.graph.core.log import Forgot
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.nodes import Nudges, SentNudge, StoredIntent
from nucleate.graph.intents.queries import day_and_time, on_day, score, why_now
from nucleate.graph.intents.schedule import (
    INTENTS_BY_ALARM,
    PlannedNudge,
    may_be_late,
    pending_nudges,
    save_intent,
    send_time,
)
from nucleate.schemas import Intent, Nudge, Signal, Tick
from nucleate.schemas.signals import NudgeReason

A_DAY = timedelta(days=1)


def send_nudges(step: Step) -> None:
    """Send the nudges that are due, most pressing first, so that the budget is spent on those."""
    meta = step.space.meta
    if isinstance(step.event, Tick):
        meta.last_folded_tick = max(step.at, meta.last_folded_tick or step.at)
    if next_nudge(step.space) is not None:
        for intent in sorted(_due_intents(step), key=lambda each: (-score(each, step.present), each.id)):
            _send_or_delay(step, intent, step.present)
            save_intent(step, intent)


def next_nudge(space: Space) -> float | None:
    return space.index(INTENTS_BY_ALARM).least_key()


def _due_intents(step: Step) -> list[StoredIntent]:
    """The intents whose nudges this event may send. A tick or a live event may send any, and history none.

    An event from Kafka may have waited there for days, and a nudge dated by it would be stale already. So it
    nudges only for the intents that it changes, and leaves the others to the tick that follows it.
    """
    if not isinstance(step.event, Tick):
        if step.logged.historic or not step.event.moves_clock:
            return []
        if came_through_kafka(step.logged):
            changed = (each for each in step.saved(StoredIntent) if each.last_at == step.at)
            return [each for each in changed if each.alarm and step.at <= each.alarm <= step.present]
    return step.space.index(INTENTS_BY_ALARM).up_to(step.present.timestamp())


def _send_or_delay(step: Step, intent: StoredIntent, now: datetime) -> None:
    """Send, delay or skip the intent's nudge. Of several that are due together, only the last is sent."""
    reached = [each for each in pending_nudges(intent) if each.at <= now]
    if not reached:
        return
    planned = next(
        (each for each in reversed(reached) if each.asked_for and now - each.at <= tuning.LATE_AFTER),
        reached[-1]._replace(asked_for=any(each.asked_for for each in reached)),
    )
    latest = now if isinstance(step.event, Tick) else max(now, step.logged.received)
    moment, allowed = send_time(intent, planned), may_be_late(step, intent)
    if step.space.single(Preferences).nudges and (allowed or latest - moment <= tuning.LATE_AFTER):
        late = allowed and _is_late(intent, reached, planned, latest)
        may_wait = not planned.asked_for
        if may_wait and (later := _quiet_until(step, intent, now) or _spend_budget(step, intent, now)):
            # With a budget of 0, an expired intent would otherwise be delayed every day for ever.
            if intent.live or step.space.single(Preferences).daily_budget:
                intent.held_until, intent.owed_at = later, planned.at if late else intent.owed_at
                return
        elif late:
            _send(step, intent, _late_nudge(intent, planned, latest), now, sent_at=now)
        else:
            stale_at = max(moment + tuning.STALE_AFTER, latest + tuning.LEAST_DELIVERY_TIME)
            _send(step, intent, _timely_nudge(intent, planned, now, stale_at), now, sent_at=now)
    intent.nudged_through, intent.held_until, intent.owed_at = now, None, None


def _is_late(intent: StoredIntent, reached: list[PlannedNudge], planned: PlannedNudge, now: datetime) -> bool:
    """Late means over a day after a missed nudge, not counting delays by quiet hours or the budget."""
    if planned.at == intent.owed_at:
        return True
    moments = [send_time(intent, each) for each in reached if each.reason != "due_soon" or each == planned]
    return now - min(moments) > tuning.LATE_AFTER and now - planned.at > tuning.ON_TIME_WITHIN


def _quiet_until(step: Step, intent: StoredIntent, now: datetime) -> datetime | None:
    """The end of quiet hours, if `now` is within them."""
    zone_name = step.space.meta.timezone
    if (quiet := step.space.single(Preferences).quiet_in(zone_name)) == "off":
        return None
    zone = zone_or_offset(zone_name, intent.crystallized_at)
    local, (start, end) = now.astimezone(zone), map(time.fromisoformat, quiet.split("-"))
    if not (start <= local.time() < end if start <= end else not end <= local.time() < start):
        return None
    return max(now + timedelta(minutes=1), instant(local.date() + A_DAY * (local.time() >= end), zone, end))


def _spend_budget(step: Step, intent: StoredIntent, now: datetime) -> datetime | None:
    """Count a nudge against today's budget. If that is used up, return tomorrow morning."""
    zone = zone_or_offset(step.space.meta.timezone, intent.crystallized_at)
    nudges, today = step.space.single(Nudges), now.astimezone(zone).date()
    if nudges.day != today.toordinal():
        nudges.day, nudges.spent = today.toordinal(), 0
    nudges.spent += 1
    step.save(nudges)
    over = nudges.spent > step.space.single(Preferences).daily_budget
    return instant(today + A_DAY, zone, tuning.MORNING) if over else None


def _send(step: Step, intent: StoredIntent, nudge: Nudge, now: datetime, *, sent_at: datetime) -> None:
    step.announce("intent.nudge", intent, why_now(intent, now), nudge=nudge)
    nudges = step.space.single(Nudges)
    sent = SentNudge(step.signal_id("intent.nudge", intent.id), intent.id, sent_at)
    nudges.sent = (*nudges.sent, sent)[-tuning.ANSWERABLE_NUDGES :]
    step.save(nudges)


def resend_nudges(step: Step[Forgot]) -> None:
    """After a `forget` and its silent refold, send each recent nudge that the outbox lacks, and no other."""
    if (nudged := step.event.nudged) is None:
        return
    for intent_id, at in sorted(nudged.kept.items()):
        intent = step.space.get(StoredIntent, intent_id)
        # A nudge from a simulated future does not count once the tick that led there is forgotten.
        if intent and intent.alarm and intent.alarm <= at <= max(step.now, step.logged.received):
            intent.nudged_through, intent.held_until = at, None
            save_intent(step, intent)
    latest = {each.intent: each.at for each in step.space.single(Nudges).sent if each.at > nudged.since}
    for intent_id, at in latest.items():
        intent = step.space.get(StoredIntent, intent_id)
        if intent and intent_id not in nudged.kept and _is_still_wanted(intent, at, step.now):
            _send_again(step, intent, at)


def _is_still_wanted(intent: StoredIntent, sent_at: datetime, now: datetime) -> bool:
    put_off = intent.last_at > sent_at and intent.due is not None and intent.due > now
    return intent.awake and not put_off


def _send_again(step: Step, intent: StoredIntent, sent_at: datetime) -> None:
    reason: NudgeReason = "due" if intent.due else "new"
    if intent.due and intent.due > step.now and not intent.reminder:
        reason = "missed" if intent.missed_at else "due_soon"
    nudge = _nudge(intent, _nudge_text(intent, reason, step.now), reason, sent_at + tuning.STALE_AFTER)
    _send(step, intent, nudge, step.now, sent_at=sent_at)


def deliverable(signal: Signal, now: datetime) -> Nudge | None:
    """A signal's nudge as it may be shown now. A stale reminder or deadline becomes a late one."""
    nudge, intent = signal.nudge, signal.node
    if nudge is None or nudge.stale_at > now:
        return nudge
    if signal.historic or not isinstance(intent, Intent):
        return None
    undated_reminder = nudge.reason == "new" and intent.kind == "stated" and not intent.asked_by
    if nudge.reason not in ("due", "overdue") and not undated_reminder:
        return None
    text = nudge.text
    if not nudge.late:
        # Without a named zone, `due` has the offset that it was read at.
        zone = nudge.timezone if "/" in nudge.timezone else None
        fields: dict[str, Any] = dict(intent, zone=zone, crystallized_at=intent.due or intent.crystallized_at)
        text = _late_text(StoredIntent.model_construct(**fields), intent.due, now)
    return nudge.model_copy(update={"text": text, "late": True, "stale_at": now + tuning.STALE_AFTER})


def _timely_nudge(intent: StoredIntent, planned: PlannedNudge, now: datetime, stale_at: datetime) -> Nudge:
    reason = _reason(intent, planned, now)
    if reason == "due_soon" and intent.due:
        stale_at = min(stale_at, intent.due)
    # The text may say "today" or "tomorrow", which midnight makes untrue.
    if not intent.reminder and intent.due:
        stale_at = min(stale_at, instant(now.astimezone(intent.tz).date() + A_DAY, intent.tz))
    return _nudge(intent, _nudge_text(intent, reason, now), reason, stale_at)


def _late_nudge(intent: StoredIntent, planned: PlannedNudge, now: datetime) -> Nudge:
    due = intent.due
    if intent.rule:
        missed = intent.missed_due or planned.at
        due = missed if planned.reason == "missed" else max(missed, planned.at)
    text, reason = _late_text(intent, due, now), _reason(intent, planned, now)
    return _nudge(intent, text, reason, now + tuning.STALE_AFTER, late=True)


def _nudge(
    intent: StoredIntent, text: str, reason: NudgeReason, stale_at: datetime, late: bool = False
) -> Nudge:
    priority, zone = intent.priority, intent.zone_label
    return Nudge(text=text, reason=reason, priority=priority, timezone=zone, stale_at=stale_at, late=late)


def _reason(intent: StoredIntent, planned: PlannedNudge, now: datetime) -> NudgeReason:
    """A nudge that was delayed or snoozed may find its intent overdue."""
    passed = intent.due and not intent.reminder and intent.due < now and planned.at != intent.due
    return "overdue" if passed and planned.reason != "missed" else planned.reason


def _nudge_text(intent: StoredIntent, reason: NudgeReason, now: datetime) -> str:
    title = intent.title.rstrip(".")
    if reason == "missed" and intent.missed_due:
        usual = "You usually do this, but I saw no sign of it" if intent.habit else "I saw no sign of this"
        return f"{title}? {usual} {day_and_time(intent, intent.missed_due, now)}."
    if reason == "new" and not intent.reminder:
        return f"{title}? {intent.why}"
    if intent.reminder or not intent.due:
        return f"Reminder: {title}.{intent.guess_note}"
    return f"{title}: i{why_now(intent, now)[1:]}"


def _late_text(intent: StoredIntent, due: datetime | None, now: datetime) -> str:
    """The text names the date, because "yesterday" may be untrue by the time that it is shown."""
    text = f"Late reminder: {intent.title.rstrip('.')}."
    if not due:
        return text
    local = due.astimezone(intent.tz)
    moment = on_day(local) if intent.all_day else f"{on_day(local)} at {local:%H:%M}"
    return f"{text} It {'was' if due <= now else 'is'} due {moment}.{intent.guess_note}"
