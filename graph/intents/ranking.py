"""Which open intent to act on first, and saying why."""

from datetime import datetime, timedelta
from typing import Any

from nucleate.graph.core.space import Space
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.schedule import Schedule
from nucleate.schemas import Intent, Nudge, RankedIntent, Signal
from nucleate.schemas.signals import NudgeReason

NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

PRESSING = timedelta(days=1)
"""What is due within this span is as urgent as what is overdue."""

URGENCY_SHARE = 0.6
PRIORITIES = {"low": 0.1, "normal": 0.4, "high": 0.8}
ASKED = 0.1
A_MENTION = 0.025
COUNTED_MENTIONS = 4


def zone_label(intent: StoredIntent) -> str:
    return intent.zone or str(intent.tz)


def _on_day(local: datetime) -> str:
    return f"on {WEEKDAYS[local.weekday()]} {local:%Y-%m-%d}"


def when(intent: StoredIntent, moment: datetime, now: datetime) -> str:
    local = moment.astimezone(intent.tz)
    days = (local.date() - now.astimezone(intent.tz).date()).days
    day = NEAR_DAYS.get(days) or _on_day(local)
    return day if intent.all_day else f"{day} at {local:%H:%M}"


def guess_note(intent: StoredIntent) -> str:
    guessed = f" The time was read as {zone_label(intent)}, because the space has no time zone."
    return guessed if intent.zone_guessed else ""


def why_now(intent: StoredIntent, now: datetime) -> str:
    if not intent.due:
        return intent.why
    return (
        f"It {'was' if intent.due < now else 'is'} due {when(intent, intent.due, now)}.{guess_note(intent)}"
    )


def late_text(intent: StoredIntent, due: datetime | None, now: datetime) -> str:
    """It names the date, since "yesterday" may be untrue by the time that it is shown."""
    text = f"Late reminder: {intent.title.rstrip('.')}."
    if not due:
        return text
    local = due.astimezone(intent.tz)
    moment = _on_day(local) if intent.all_day else f"{_on_day(local)} at {local:%H:%M}"
    return f"{text} It {'was' if due <= now else 'is'} due {moment}.{guess_note(intent)}"


def nudge_text(intent: StoredIntent, reason: NudgeReason, now: datetime) -> str:
    title = intent.title.rstrip(".")
    if reason == "missed" and intent.missed_due:
        usual = "You usually do this, but I saw no sign of it" if intent.habit else "I saw no sign of this"
        return f"{title}? {usual} {when(intent, intent.missed_due, now)}."
    if reason == "new" and not intent.reminder:
        return f"{title}? {intent.why}"
    if intent.reminder or not intent.due:
        return f"Reminder: {title}.{guess_note(intent)}"
    return f"{title}: i{why_now(intent, now)[1:]}"


def deliverable(signal: Signal, now: datetime) -> Nudge | None:
    """Its nudge as it may be shown now. A reminder or a deadline that went stale on its way comes late."""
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
        text = late_text(StoredIntent.model_construct(**fields), intent.due, now)
    return nudge.model_copy(update={"text": text, "late": True, "stale_at": now + tuning.STALE_AFTER})


def urgency(due: datetime | None, now: datetime) -> float:
    return PRESSING / max(PRESSING, due - now) if due else 0.0


def importance(intent: Intent) -> float:
    mentions = min(len(intent.evidence) - 1, COUNTED_MENTIONS)
    return PRIORITIES[intent.priority] + ASKED * bool(intent.asked_by) + A_MENTION * mentions


def score(intent: Intent, now: datetime) -> float:
    return URGENCY_SHARE * urgency(intent.due, now) + (1 - URGENCY_SHARE) * importance(intent)


def ranked(space: Space) -> list[RankedIntent]:
    """The intents that are open or in progress, most pressing first."""
    now = space.meta.clock
    assert now
    awake = (space.get(StoredIntent, intent_id) for _, intent_id in space.index(Schedule).by_mention.pairs)
    found = [
        RankedIntent(
            intent=Intent.model_validate(each.view(now)),
            score=round(score(each, now), 4),
            urgency=round(urgency(each.due, now), 4),
            importance=round(importance(each), 4),
            why=why_now(each, now),
        )
        for each in awake
        if each
    ]
    return sorted(found, key=lambda each: -each.score)
