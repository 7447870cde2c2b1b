"""Speaking first: send the nudges whose moment has come."""

from datetime import datetime, time, timedelta

from nucleate.graph.intents import ranking, tuning
from nucleate.graph.intents.answers import Nudges, Sent
from nucleate.graph.intents.schedule import Planned, Schedule, keep, pending
from nucleate.graph.intents.wording import nudge_text, why_now, zone_label
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.preferences import Preferences
from nucleate.graph.rules import Stage, alarm, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.zones import instant, zone_or_offset
from nucleate.schemas import Nudge, Tick
from nucleate.schemas.events import BaseEvent
from nucleate.schemas.signals import NudgeReason

A_DAY = timedelta(days=1)


@rule(Stage.NUDGE, BaseEvent)
def nudge(step: Step) -> None:
    """The most pressing go first, so that they are the ones that the budget covers."""
    head, schedule = step.space.head, step.space.index(Schedule)
    if isinstance(step.event, Tick):
        head.last_folded_tick = max(step.at, head.last_folded_tick or step.at)
    if schedule.alarms.pairs and (now := _present(step)):
        due = filter(
            None, [step.space.get(StoredIntent, each) for each in schedule.alarms.up_to(now.timestamp())]
        )
        for intent in sorted(due, key=lambda each: (-ranking.score(each, now), each.id)):
            _consider(step, intent, now)
            keep(step, intent)


@alarm
def next_moment(space: Space) -> float | None:
    schedule = space.index(Schedule)
    soonest = schedule.alarms.pairs[:1] + schedule.lapses.pairs[:1]
    return min(soonest)[0] if soonest else None


def _present(step: Step) -> datetime | None:
    """Ticks tell the time, and so does news. History does not, and nor does a clock that runs ahead."""
    if isinstance(step.event, Tick):
        return step.now
    if step.logged.historic or not step.event.moves_clock:
        return None
    received = step.logged.received
    return min(step.now, max(received, step.space.head.last_folded_tick or received))


def _consider(step: Step, intent: StoredIntent, now: datetime) -> None:
    """Of the nudges that have come due together, only the last is still worth sending."""
    reached = [each for each in pending(intent) if each.at <= now]
    if not reached:
        return
    planned = next(
        (each for each in reversed(reached) if each.asked_for and now - each.at <= tuning.STALE_AFTER),
        reached[-1],
    )
    moment = planned.at if planned.asked_for else max(planned.at, intent.held_until or planned.at)
    latest = now if isinstance(step.event, Tick) else max(now, step.logged.received)
    if step.space.single(Preferences).nudges and latest - moment <= tuning.STALE_AFTER:
        if not planned.asked_for and (later := _held_until(step, intent, now)):
            intent.held_until = later
            return
        _send(step, intent, planned, now, moment + tuning.STALE_AFTER)
    intent.nudged_through, intent.held_until = now, None


def _held_until(step: Step, intent: StoredIntent, now: datetime) -> datetime | None:
    preferences, nudges, zone_name = (
        step.space.single(Preferences),
        step.space.single(Nudges),
        step.space.head.timezone,
    )
    zone = zone_or_offset(zone_name, intent.crystallized_at)
    local = now.astimezone(zone)
    if (quiet := preferences.quiet_in(zone_name)) != "off":
        start, end = map(time.fromisoformat, quiet.split("-"))
        if (start <= local.time()) + (local.time() < end) + (end < start) >= 2:
            return max(
                now + timedelta(minutes=1), instant(local.date() + A_DAY * (local.time() >= end), zone, end)
            )
    if nudges.day != local.toordinal():
        nudges.day, nudges.spent = local.toordinal(), 0
    nudges.spent += 1
    step.save(nudges)
    return (
        instant(local.date() + A_DAY, zone, tuning.MORNING)
        if nudges.spent > preferences.daily_budget
        else None
    )


def _send(step: Step, intent: StoredIntent, planned: Planned, now: datetime, stale_at: datetime) -> None:
    reason = _reason(intent, planned, now)
    if reason == "due_soon" and intent.due:
        stale_at = min(stale_at, intent.due)
    # The text may say "today" or "tomorrow", which midnight makes untrue.
    if not intent.reminder and intent.due:
        stale_at = min(stale_at, instant(now.astimezone(intent.tz).date() + A_DAY, intent.tz))
    text = nudge_text(intent, reason, now)
    details = Nudge(
        text=text, reason=reason, priority=intent.priority, timezone=zone_label(intent), stale_at=stale_at
    )
    step.announce("intent.nudge", intent, why_now(intent, now), nudge=details)
    nudges = step.space.single(Nudges)
    sent = Sent(step.signal_id("intent.nudge", intent.id), intent.id, now)
    nudges.sent = (*nudges.sent, sent)[-tuning.ANSWERABLE_NUDGES :]
    step.save(nudges)


def _reason(intent: StoredIntent, planned: Planned, now: datetime) -> NudgeReason:
    """A nudge that was held back or snoozed may find its intent overdue."""
    late = intent.due and not intent.reminder and intent.due < now and planned.at != intent.due
    return "overdue" if late and planned.reason != "missed" else planned.reason
