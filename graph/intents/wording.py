"""Saying when an intent is due, and why it is brought up now."""

from datetime import datetime
from typing import Any

from nucleate.graph.intents import tuning
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.schemas import Intent, Nudge, Signal
from nucleate.schemas.signals import NudgeReason

NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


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
