"""Nudges that nothing was running to send, and history that sends none."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from nucleate.graph.core.log import LoggedEvent
from nucleate.schemas import Chat, Tick
from nucleate.streams.core.log import Submission
from tests.logs import chat

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
DAILY = "remind me every day at 9am to take the antibiotics"


def nudges(signals):
    return [each.nudge for each in signals if each.nudge]


def ago(days):
    return datetime.now(UTC) - days * DAY


def imports(memory, text, at):
    with memory._using() as backend:
        backend.log.append(
            [Submission(Chat(space="ada", text=text, at=at), "chat.txt:1", "/exports/chat.txt")]
        )


def daily_nudges(memory, days):
    start = datetime.now(UTC)
    return [len(nudges(memory.advance("ada", start + (n + 1) * DAY).signals)) for n in range(days)]


def test_a_reminder_over_a_day_late_is_sent_once_and_says_so(story):
    story.says("fri 12:00", "remind me tomorrow at 9am to water the beans")
    (nudge,) = nudges(story.waits("mon+1 08:00"))
    assert nudge.text == "Late reminder: Water the beans. It was due on Saturday 2025-06-07 at 09:00."
    assert (nudge.late, nudge.reason, nudge.stale_at) == (True, "due", story.time("tue+1 08:00"))
    assert nudges(story.waits("tue+1 12:00")) == []


def test_a_reminder_almost_a_day_late_leaves_time_to_deliver_it(story):
    story.says("fri 12:00", "remind me tomorrow at 9am to water the beans")
    (nudge,) = nudges(story.waits("sun 08:59"))
    assert (nudge.late, nudge.stale_at) == (False, story.time("sun 20:59"))


@pytest.mark.parametrize(
    ("text", "back", "due", "status"),
    [
        (DAILY, "fri 15:00", "Friday 2025-06-06 at 09:00", "open"),
        ("remind me every Tuesday at 9am to water the beans", "fri 15:00", "Tuesday 2025-06-03", "open"),
        ("remind me every Tuesday to water the beans", "fri 15:00", "Tuesday 2025-06-03", "open"),
        ("I need to put the bins out every other Tuesday", "fri 15:00", "Tuesday 2025-06-03", "open"),
        ("I need to file the tax return by Thursday", "mon+1 15:00", "Thursday 2025-06-05", "open"),
        ("I need to file the tax return by Thursday", "mon+9 15:00", "Thursday 2025-06-05", "expired"),
        ("remind me tomorrow at 9am to water the beans", "mon+9 15:00", "Tuesday 2025-06-03", "expired"),
        ("remind me to water the beans", "mon+9 15:00", "Water the beans", "expired"),
    ],
)
def test_whatever_was_missed_gets_one_late_nudge(story, text, back, due, status):
    story.says("mon 12:00", text)
    (nudge,) = nudges(story.waits(back))
    assert (nudge.late, story.intent().status) == (True, status)
    assert due in nudge.text
    assert nudges(story.waits(back.replace("15:", "20:"))) == []


def test_an_occurrence_that_falls_wholly_within_an_outage_is_sent_late(story):
    story.says("mon 12:00", "remind me every Tuesday at 9am to water the beans")
    assert [each.late for each in nudges(story.waits("tue 09:00"))] == [False]
    (nudge,) = nudges(story.waits("sun+1 12:00"))
    assert nudge.text.endswith("It was due on Tuesday 2025-06-10 at 09:00.")
    assert [each.late for each in nudges(story.waits("tue+2 09:00"))] == [False]


@pytest.mark.parametrize("back", ["fri 12:00", "fri+9 12:00"])
def test_a_snooze_that_ended_in_an_outage_is_sent_late_and_can_be_answered(story, back):
    story.says("mon 12:00", "I need to descale the kettle")
    story.judges("mon 12:05", story.intent(), "snooze")
    assert [each.late for each in nudges(story.waits(back))] == [True]
    story.says(back.replace(":00", ":05"), "done")
    assert story.intent().status == "done"


def test_a_late_nudge_that_quiet_hours_hold_back_is_still_late(story):
    story.says("mon 12:00", "I need to file the tax return by Thursday")
    assert nudges(story.waits("sun 23:00")) == []
    assert [(each.late, each.reason) for each in nudges(story.waits("mon+1 08:00"))] == [(True, "overdue")]


def test_reopening_sends_nothing_that_came_due_meanwhile(story):
    story.says("mon 12:00", "remind me tomorrow at 9am to water the beans")
    story.judges("mon 13:00", story.intent(), "done")
    story.waits("fri 11:00")
    story.judges("fri 12:00", story.intent(), "accept")
    assert nudges(story.waits("fri 13:00")) == []


def test_a_backlog_is_folded_before_its_reminders_are_sent(memory):
    texts = [
        "remind me in 2 hours to water the beans",
        "remind me in 2 hours to call the vet",
        "lovely weather",
        "I called the vet",
    ]
    backlog = [
        LoggedEvent.arrived(Chat(space="ada", text=text), ago(10) + hours * HOUR, f"events:0:{hours}")
        for text, hours in zip(texts, (0, 1, 4, 5), strict=True)
    ]
    tick = LoggedEvent.arrived(Tick(space="ada"), ago(0), "events:0:6")
    (nudge,) = nudges(memory._backend.log._processor.process([*backlog, tick]).receipt.signals)
    assert nudge.text.startswith("Late reminder: Water the beans.")
    assert nudge.stale_at > datetime.now(UTC)


def test_a_live_reminder_is_sent_late_in_either_mode(either, space):
    either.publish(chat(space, "remind me in 2 hours to water the beans", at=ago(3)))
    (nudge,) = nudges(either.advance(space).signals)
    assert (nudge.late, nudge.stale_at > datetime.now(UTC)) == (True, True)


def test_old_history_starts_no_routine_and_keeps_what_is_ahead(either, space):
    ahead = datetime.now(UTC).replace(hour=9, minute=0, second=0, microsecond=0) + 3 * DAY
    either.configure(space, timezone="UTC")
    either.publish(
        [
            chat(space, DAILY, at="2023-03-01T10:00:00Z"),
            chat(space, f"remind me on {ahead:%d %B %Y} at 9am to renew the lease", at=ago(400)),
            chat(space, "remind me tomorrow at 9am to water the beans", at=ago(12)),
        ]
    )
    assert nudges(either.advance(space).signals) == []
    assert [each.title for each in either.intents(space)] == ["Water the beans", "Renew the lease"]
    (nudge,) = nudges(either.advance(space, ahead + 2 * DAY).signals)
    assert nudge.text.startswith("Late reminder: Renew the lease.")


def test_a_recent_export_starts_its_routines_and_sends_nothing_late(memory):
    imports(memory, "remind me in 2 hours to water the beans", ago(4))
    imports(memory, DAILY, ago(3))
    assert [each.text.split(".")[0] for each in nudges(memory.advance("ada").signals)] == [
        "Reminder: Take the antibiotics"
    ]
    assert daily_nudges(memory, 2) == [1, 1]


def test_an_old_routine_that_the_owner_still_reports_is_live(memory):
    imports(memory, DAILY, ago(20))
    imports(memory, "I took the antibiotics", ago(2))
    memory.advance("ada")
    assert daily_nudges(memory, 2) == [1, 1]


def test_history_that_comes_in_parts_sends_nothing_late(memory):
    imports(memory, "remind me tomorrow at 9am to water the beans", ago(100))
    memory.advance("ada")
    imports(memory, "remind me in 5 days to water the beans", ago(98))
    memory.advance("ada")
    assert nudges(memory.signals("ada")) == []


def test_a_calendars_old_recurring_todo_goes_on(memory):
    todo = {"type": "calendar", "space": "ada", "uid": "u", "kind": "todo", "title": "Feed the hens"}
    due = ago(400) + 2 * HOUR
    memory.publish(todo | {"at": ago(401), "due": due, "zone": "UTC", "rrule": "FREQ=DAILY"})
    assert not any(each.late for each in nudges(memory.advance("ada").signals))
    (nudge,) = nudges(memory.advance("ada", due + 400 * DAY).signals)
    assert (nudge.reason, nudge.late) == ("due", False)


@pytest.mark.parametrize(
    ("answer", "sent"), [("accept", [1, 1]), (DAILY, [1, 1]), ("I took the antibiotics", [0, 0])]
)
def test_the_owner_takes_an_old_routine_up_again_only_on_purpose(memory, answer, sent):
    memory.publish(chat("ada", DAILY, at="2023-03-01T10:00:00Z"))
    memory.advance("ada")
    (old,) = memory.intents("ada", status="expired")
    if answer == "accept":
        memory.feedback("ada", old.id, "accept")
    else:
        memory.publish(chat("ada", answer))
    assert nudges(memory.advance("ada").signals) == []
    assert daily_nudges(memory, 2) == sent
    before = json.dumps(memory.export("ada"))
    memory.rebuild("ada")
    assert json.dumps(memory.export("ada")) == before


@pytest.mark.parametrize(
    ("old", "new", "title"),
    [
        (DAILY, "remind me in 2 hours to take the antibiotics", "Take the antibiotics"),
        (DAILY, DAILY, "Take the antibiotics"),
        ("I go swimming every Thursday", "remind me every morning to inject the cat", "Inject the cat"),
    ],
)
def test_the_first_message_after_old_history_raises_its_own_reminder(memory, old, new, title):
    memory.publish(chat("ada", old, at="2023-03-01T10:00:00Z"))
    memory.publish(chat("ada", new))
    (intent,) = memory.intents("ada")
    assert (intent.title, intent.due > datetime.now(UTC)) == (title, True)


def test_a_replay_nudges_on_time_through_today(memory):
    start = ago(10).replace(hour=9, minute=0, second=0, microsecond=0)
    memory.publish(chat("ada", DAILY, at=start + HOUR, timezone="UTC"))
    sent = [nudges(memory.advance("ada", start + days * DAY).signals) for days in range(1, 13)]
    assert [[each.late for each in day] for day in sent] == [[False]] * 12
