"""The retention limit counts from today, and spares what an open, dated intent needs."""

import time
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest

from nucleate.graph.core.log import LoggedEvent
from nucleate.schemas import Forget, Reject
from nucleate.streams.core.codec import reject_row
from tests.app.http.serving import serving
from tests.commands import nucleate
from tests.logs import chat
from tests.story import Story
from tests.traces import in_folder

TODAY = datetime.now(UTC).date()
MONDAY = TODAY - timedelta(days=TODAY.weekday(), weeks=3)
"""So the story's first week is past a limit of 7 days, and its "mon+5" is still to come."""


def texts(memory, space="ada"):
    return [node["text"] for node in memory.export(space)["nodes"] if node["type"] == "event"]


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


@pytest.fixture
def story(memory):
    return Story(memory, monday=MONDAY)


def test_a_read_serves_nothing_past_the_limit_though_no_timer_runs(either, space):
    either.configure(space, keep_days=7)
    either.publish([chat(space, "the shed code is zqxplum", at=ago(30)), chat(space, "fresh", at=ago(6))])
    assert "zqxplum" not in repr(either.recall(space, "zqxplum"))
    assert texts(either, space) == ["fresh"]


def test_the_server_and_watch_serve_nothing_past_the_limit(tmp_path):
    with serving(data=tmp_path, timers=False) as site:
        for space in ("ada", "bob"):
            site.client.publish(chat(space, "I need to oil the zqxplum", at=ago(30)))
            assert "zqxplum" in site.client.context(space).to_prompt()
        site.client.configure("ada", keep_days=7)
        site.client.configure("bob", keep_days=7)
        assert "zqxplum" not in site.client.context("ada").to_prompt()
    assert "zqxplum" not in nucleate("watch", "--after", 0, "--no-follow", "--data", tmp_path).stdout


def test_advancing_into_the_future_deletes_nothing_early(memory):
    memory.configure("ada", keep_days=7)
    memory.publish(chat("ada", "fresh"))
    memory.advance("ada", ago(-30))
    memory.advance("ada")
    assert texts(memory) == ["fresh"]


def test_a_reminder_keeps_its_messages_and_feedback_until_it_closes(either, space):
    story = Story(either, space, monday=MONDAY)
    story.says("mon 08:59", "The shed code is 4471")
    story.says("mon 09:00", f"remind me on {story.day('mon+5')} at 9am to renew the passport")
    story.says("tue 09:00", f"the passport can wait till {story.day('mon+6')}")
    story.judges("tue 10:00", story.intent(), "modify", title="Passport office")
    before = story.intent()
    assert before.due.date() == story.day("mon+6")
    either.configure(space, keep_days=7)
    assert story.intent() == before
    assert len(texts(either, space)) == 2
    either.feedback(space, before.id, "done")
    assert (texts(either, space), story.intents()) == ([], [])


def test_a_routine_a_borrowed_title_and_a_snooze_are_spared(story):
    story.says("mon 09:00", "remind me every day at 8pm to water the ferns", thread="a")
    story.says("mon 10:00", "the new boots pinch", thread="b")
    story.says("mon 10:01", f"remind me on {story.day('mon+5')} to take them back", thread="b")
    story.says("mon 11:00", "I need to descale the kettle", thread="c")
    story.says("mon 12:00", "I need to return the ladder", thread="d")
    kettle = next(each for each in story.intents() if "kettle" in each.title)
    story.judges("mon 13:00", kettle, "snooze", until=story.time("mon+5 09:00"))
    story.memory.configure("ada", keep_days=7)
    assert story.titles("live") == ["Descale the kettle", "Take the new boots back", "Water the ferns"]


def test_a_bare_answer_that_snoozed_a_reminder_is_spared(story):
    story.says("mon 09:00", "remind me at 11am to call the bank")
    story.waits("mon 11:00")
    story.says("mon 11:01", "in 5 weeks")
    story.says("mon 15:00", "It rains")
    story.memory.configure("ada", keep_days=7)
    assert (story.intent().status, len(texts(story.memory))) == ("snoozed", 2)


def test_a_second_task_of_a_spared_message_stays_done(story):
    story.says(
        "mon 09:00", f"I need to pay the rent. Remind me on {story.day('mon+5')} to renew the passport"
    )
    story.says("tue 09:00", "I paid the rent")
    story.says("tue 15:00", "It rains")
    story.memory.configure("ada", keep_days=7)
    assert (story.titles("live"), story.titles("done")) == (["Renew the passport"], ["Pay the rent"])


def test_the_zone_outlasts_the_message_that_gave_it(memory):
    memory.publish(chat("ada", "hello", at=ago(30), timezone="Asia/Tokyo"))
    memory.publish(chat("ada", f"remind me on {TODAY + timedelta(9)} at 9am to pay the rent", at=ago(20)))
    before = memory.intents("ada")
    memory.configure("ada", keep_days=7)
    assert memory.intents("ada") == before
    assert len(texts(memory)) == 1


def test_spared_messages_cause_no_further_work(story, tmp_path):
    story.says("mon 09:00", f"remind me on {story.day('mon+5')} at 9am to oil the zqxplum")
    memory = story.memory
    memory.configure("ada", keep_days=7)
    intent, (swept,) = story.intent(), memory.spaces()
    assert swept.generation == 0
    assert [memory._backend.wake().accepted for _ in range(3)] == [[]] * 3
    assert (story.intent(), memory.spaces()) == (intent, [swept])
    memory.rebuild("ada")
    memory.feedback("ada", intent.id, "dismiss")
    memory._backend.wake()
    assert in_folder(tmp_path / "memory", "zqxplum") == []


def test_a_reminder_with_no_time_is_spared_until_it_is_sent(memory):
    memory.publish(chat("ada", "remind me to buy stamps", at=ago(3)))
    memory.configure("ada", keep_days=1)
    assert [each.title for each in memory.intents("ada")] == ["Buy stamps"]
    assert [each.nudge.late for each in memory.advance("ada").signals if each.nudge] == [True]


def test_a_backup_holds_nothing_past_the_limit(memory, tmp_path):
    said = [chat("ada", "the zqxplum", at=ago(30)), chat("ada", "the zqxpear")]
    memory.publish([*said, {"type": "configure", "space": "ada", "keep_days": 7}])
    nucleate("backup", tmp_path / "backup", "--data", tmp_path / "memory")
    assert [word in (tmp_path / "backup").read_text() for word in ("zqxplum", "zqxpear")] == [False, True]


@pytest.mark.parametrize(
    ("stated", "kept"),
    [
        ("remind me every Monday at 9am to water the ferns", [9]),
        ("I need to water the ferns every Monday", [4, 8, 9]),
    ],
)
def test_a_routine_does_not_keep_every_report(memory, monkeypatch, stated, kept):
    story = Story(memory, monday=MONDAY - timedelta(weeks=8))
    with monkeypatch.context() as patch:
        patch.setattr("nucleate.streams.core.embedded.datetime", clock := Mock())
        for week in range(10):
            clock.now.return_value = story.time(f"mon+{week} 10:00").astimezone(UTC)
            story.says(f"mon+{week} 10:00", f"I watered the ferns, round {week}" if week else stated)
    before = story.intent()
    assert len(before.evidence) == 10
    memory.configure("ada", keep_days=7)
    assert sorted(texts(memory)) == sorted([stated, *(f"I watered the ferns, round {week}" for week in kept)])
    after = story.intent()
    assert (after.id, after.status, after.due) == (before.id, "open", before.due)


def test_a_late_nudge_outlives_the_limit_though_its_intent_expires_as_it_is_sent(memory, monkeypatch):
    arrived = LoggedEvent.arrived
    with monkeypatch.context() as back_then:
        back_then.setattr(LoggedEvent, "arrived", lambda event, _, *rest: arrived(event, ago(60), *rest))
        memory.configure("ada", keep_days=7, timezone="UTC")
        memory.publish([chat("ada", "remind me in 2 hours to water the beans"), chat("ada", "nice day")])
    memory.advance("ada")
    (late,) = [each for each in memory.signals("ada") if each.nudge]
    assert (late.nudge.late, late.node.title, late.node.status) == (True, "Water the beans", "expired")
    assert texts(memory) == ["remind me in 2 hours to water the beans"]


@pytest.mark.parametrize(
    ("stated", "kept"),
    [
        ("remind me every Monday at 9am to water the ferns", [5, 6, 11]),
        ("I need to water the ferns every Monday", [4, 6, 8, 11]),
    ],
)
def test_a_routine_from_old_history_does_not_keep_every_report(memory, monkeypatch, stated, kept):
    """Seven weeks are imported at once. The last of them, which is recent, is why the routine is live."""
    story = Story(memory, monday=MONDAY - timedelta(weeks=10))
    with monkeypatch.context() as patch:
        patch.setattr("nucleate.streams.core.embedded.datetime", clock := Mock())
        for week in range(12):
            arrival = f"mon+{week} 10:00" if week > 6 else "thu+6 10:00"
            clock.now.return_value = story.time(arrival).astimezone(UTC)
            story.says(f"mon+{week} 10:00", f"I watered the ferns, round {week}" if week else stated)
    before = story.intent()
    assert (before.status, len(before.evidence)) == ("open", 12)
    memory.configure("ada", keep_days=7)
    reports = [f"I watered the ferns, round {week}" for week in kept]
    assert sorted(texts(memory)) == sorted([stated, *reports])
    after = story.intent()
    assert (after.id, after.status, after.due) == (before.id, "open", before.due)


def refuse(memory):
    receipt = memory.publish(chat("ada", "the zqxplum", at=ago(-9)))
    assert "zqxplum" in receipt.rejected[0].record


def test_a_reject_loses_its_record_at_the_limit_though_no_message_does(memory, monkeypatch, tmp_path):
    memory.configure("ada", keep_days=7)
    refuse(memory)
    assert "zqxplum" in memory.rejects("ada")[0].record
    (meta,) = memory._backend.store.metas(["ada"])
    assert ago(-7) < meta.wake_at <= ago(-8)
    monkeypatch.setattr(time, "time", ago(-8).timestamp)
    assert [(each.code, each.record) for each in memory.rejects("ada")] == [("wrong_clock", "")]
    assert in_folder(tmp_path / "memory", "zqxplum") == []


def test_setting_a_limit_blanks_earlier_rejects(memory):
    refuse(memory)
    memory.configure("ada", keep_days=7)
    assert [each.record for each in memory.rejects("ada")] == [""]


@pytest.mark.parametrize(("partition", "quoted"), [(None, True), ("elsewhere", False)])
def test_an_undecodable_record_is_quoted_only_if_a_sweep_will_follow(memory, partition, quoted):
    memory.configure("ada", keep_days=7)
    reject = Reject(id="r", origin="o", code="invalid", reason="no", record="the zqxplum", space="ada")
    backend = memory._backend
    backend.log._processor.process([], [reject_row(reject, partition)])
    (meta,) = backend.store.metas(["ada"])
    assert (bool(memory.rejects("ada")[0].record), bool(meta.wake_at)) == (quoted, quoted)


def test_a_reject_of_one_space_can_share_a_commit_with_a_forget_of_another(memory):
    memory.configure("ada", keep_days=7)
    memory.publish(chat("bob", "the zqxplum", id="e1"))
    reject = Reject(id="r", origin="o", code="invalid", reason="no", record="x", space="ada")
    command = LoggedEvent.arrived(Forget(space="bob", events=["e1"]), ago(0), "test")
    memory._backend.log._processor.process([command], [reject_row(reject, None)])
    assert texts(memory, "bob") == []
