import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from nucleate import Memory
from tests.commands import nucleate, nucleate_json, spawn
from tests.graph.intents.test_noticing import KNEE
from tests.logs import as_json, chat, mixed_log


def test_a_reminder_nudges_once_at_its_time_whatever_the_quiet_hours_or_budget(story):
    story.memory.configure("ada", quiet_hours="8pm-10am", daily_budget=0)
    story.says("mon 18:00", "remind me at 9 tomorrow to water the beans")
    assert story.nudges("thu 12:00") == [("tue 09:00", "due")]
    (signal,) = story.signals("intent.nudge")
    assert (signal.nudge.text, signal.nudge.timezone) == ("Reminder: Water the beans.", "Europe/London")
    assert signal.nudge.stale_at == story.time("wed 09:00")


def test_a_repeating_reminder_nudges_once_an_occurrence_across_a_clock_change(story):
    story.monday = datetime(2025, 10, 20, tzinfo=UTC).date()
    story.says("fri 12:00", "remind me every day at 9am to take the tablets")
    assert story.intent().kind == "routine"
    assert story.nudges("mon+1 12:00") == [(f"{day} 09:00", "due") for day in ("sat", "sun", "mon+1")]


def test_a_deadline_by_date_nudges_on_three_mornings(story):
    story.says("mon 12:00", "I need to file the tax return by Thursday")
    expected = [("wed 09:00", "due_soon"), ("thu 09:00", "due"), ("fri 09:00", "overdue")]
    assert story.nudges("sun 12:00", timedelta(hours=1)) == expected
    assert story.signals("intent.nudge")[0].nudge.text == "File the tax return: it is due tomorrow."


def test_a_request_nudges_only_if_it_goes_unanswered(story):
    story.hears("mon 09:00", "can you order more flour?")
    story.says("mon 09:10", "will do")
    story.hears("mon 12:00", "could you sign the lease?")
    assert story.nudges("tue 12:00") == [("mon 13:00", "new")]


def test_what_quiet_hours_hold_back_comes_when_they_end(story):
    for day, text in zip(("mon", "tue", "wed"), KNEE, strict=True):
        story.says(f"{day} 23:00", text)
    assert story.nudges("fri 12:00") == [("thu 08:00", "new")]


def test_what_the_budget_holds_back_comes_the_next_day_most_pressing_first(story):
    story.memory.configure("ada", daily_budget=1)
    story.hears("mon 09:00", "could you sign the lease? no rush")
    story.hears("mon 09:00", "can you order more flour? it's urgent")
    assert story.nudges("wed 12:00") == [("mon 10:00", "new"), ("tue 09:00", "new")]
    assert [signal.nudge.priority for signal in story.signals("intent.nudge")] == ["high", "low"]


def test_with_nudges_off_none_is_sent(story):
    story.memory.configure("ada", nudges=False)
    story.says("mon 08:00", "remind me at 9am to water the beans")
    assert story.nudges("mon 12:00") == []


def test_after_an_outage_only_the_last_nudge_is_sent(story):
    story.says("mon 12:00", "I need to file the tax return by Thursday")
    assert [signal.nudge.reason for signal in story.waits("thu 15:00")] == ["due"]
    assert story.waits("thu 15:01") == []


@pytest.mark.parametrize(
    ("answer", "status", "later"),
    [
        ("Done!", "done", []),
        ("not now", "snoozed", [("mon 12:30", "due")]),
        ("in an hour", "snoozed", [("mon 10:30", "due")]),
        ("stop reminding me", "dismissed", []),
        ("lovely weather", "open", []),
    ],
)
def test_a_bare_answer_to_a_nudge_is_feedback(story, answer, status, later):
    story.says("mon 08:00", "remind me at 9am to water the beans")
    story.waits("mon 09:00")
    story.says("mon 09:30", answer)
    assert story.intent().status == status
    assert story.nudges("mon 18:00") == later


def test_an_answer_goes_to_the_nudge_that_it_replies_to(story):
    story.says("mon 08:00", "remind me at 9am to water the beans")
    story.says("mon 08:01", "remind me at 10am to call the vet")
    (beans,), _ = story.waits("mon 09:00"), story.waits("mon 10:00")
    story.says("mon 10:05", "done", reply_to=beans.id)
    assert (story.titles("done"), story.titles("open")) == (["Water the beans"], ["Call the vet"])


def test_a_routine_moves_on_when_done_and_a_missed_occurrence_surfaces(story):
    story.says("mon 12:00", "I need to put the bins out every other Tuesday")
    assert story.nudges("tue 12:00") == [("tue 09:00", "due")]
    story.says("tue 19:00", "put the bins out")
    assert (story.intent().status, story.intent().due.date()) == ("open", story.day("tue+2"))
    assert story.nudges("thu+2 12:00", timedelta(hours=4)) == [
        ("tue+2 09:00", "due"),
        ("wed+2 09:00", "missed"),
    ]
    assert (story.intent().missed, story.intent().due.date()) == (1, story.day("tue+4"))


def test_a_habit_is_seen_and_its_lapse_surfaces(story):
    for week in range(5):
        story.says(f"sun+{week} 10:00", "Watered the ferns")
    intent = story.intent()
    assert (intent.kind, intent.title, intent.due.date()) == (
        "routine",
        "Water the ferns",
        story.day("sun+5"),
    )
    assert story.nudges("wed+6 12:00", timedelta(hours=4)) == [("tue+6 09:00", "missed")]


def test_history_is_dated_by_its_own_time_and_sends_no_reminder(memory):
    memory.publish(chat("ada", "I must return the ladder in two days", at="2024-02-27T10:00:00Z"))
    assert memory.intents("ada")[0].due.date().isoformat() == "2024-02-29"
    assert [signal.type for signal in memory.advance("ada").signals] == ["intent.expired"]


def test_years_of_chat_send_no_nudge_and_leave_open_only_what_is_ahead(memory):
    memory.publish(each for each in mixed_log("ada", 1500) if each["type"] != "tick")
    memory.publish(chat("ada", "I need to renew the lease by 1 March 2090", at="2021-01-05T10:00:00Z"))
    memory.advance("ada")
    assert [signal for signal in memory.signals("ada") if signal.nudge] == []
    assert [intent.title for intent in memory.intents("ada")] == ["Renew the lease"]


@pytest.mark.parametrize("host_zone", ["UTC", "America/Los_Angeles"])
def test_tomorrow_is_the_events_own_under_any_host_zone(tmp_path, host_zone):
    said = chat(
        "ada",
        "remind me tomorrow at 9am to water the beans",
        at="2025-06-09T20:30:00Z",
        timezone="Pacific/Auckland",
    )
    env = {"TZ": host_zone, "NUCLEATE_DATA": str(tmp_path)}
    nucleate("ingest", stdin=as_json(said).encode(), env=env)
    assert datetime.fromisoformat(nucleate_json("intents", env=env)[0]["due"]) == datetime(
        2025, 6, 10, 21, tzinfo=UTC
    )


def test_a_time_read_in_a_guessed_zone_says_so(memory):
    memory.publish(chat("ada", "remind me at 5pm to call the vet", at="2025-06-09T10:00:00+02:00"))
    (intent,) = memory.intents("ada")
    (signal,) = memory.advance("ada", intent.due).signals
    assert intent.zone_guessed
    assert "read as UTC+02:00" in intent.why
    assert "read as UTC+02:00" in signal.nudge.text


@pytest.mark.parametrize(("settings", "due"), [({"day_first": False}, "07-08"), ({}, "08-07")])
def test_day_and_month_are_read_in_the_spaces_order(story, settings, due):
    story.memory.configure("ada", **settings)
    story.says("mon 09:00", "I need to pay the rent by 7/8")
    assert f"{story.intent().due:%m-%d}" == due


def soon(memory, space):
    """Snooze an intent for a moment, which is the shortest wait for a nudge."""
    memory.publish(chat(space, "I need to descale the kettle"))
    memory.feedback(
        space, memory.intents(space)[0].id, "snooze", until=datetime.now(UTC) + timedelta(seconds=1)
    )


def test_embedded_two_watchers_send_a_nudge_once_with_no_new_event(tmp_path):
    watchers = [spawn("watch", "--after", 0, "--data", tmp_path, stdout=subprocess.PIPE) for _ in range(2)]
    try:
        with Memory(tmp_path) as memory:
            soon(memory, "ada")
            for watcher in watchers:
                assert b"Reminder: Descale the kettle" in next(
                    line for line in watcher.stdout if b"nudge" in line
                )
            assert [bool(signal.nudge) for signal in memory.signals("ada")].count(True) == 1
    finally:
        for watcher in watchers:
            watcher.kill()
            watcher.communicate()
