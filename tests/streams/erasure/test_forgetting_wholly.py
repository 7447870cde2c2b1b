"""A forget takes all of what it names, and nothing that only resembles it."""

import json
import time
from datetime import UTC, date, datetime, timedelta

import pytest

from nucleate import Memory
from nucleate.graph.store.rows import Commit
from nucleate.integrations.calendars import changed_entries, current_entries, read_copy
from nucleate.schemas import InvalidEventError
from nucleate.settings import CalendarFeed
from nucleate.streams.core.codec import reject_of, reject_row
from tests.app.importers.calendars import calendar, entry
from tests.app.importers.exports import telegram_chat, telegram_message
from tests.commands import eventually, nucleate, nucleate_json
from tests.logs import START, chat, write_log
from tests.story import Story
from tests.traces import in_folder

JUNE = date(2025, 6, 1), date(2025, 6, 22)


def events(memory, space):
    return {node["event_id"]: node for node in memory.export(space)["nodes"] if node["type"] == "event"}


def export(path, *texts):
    messages = (telegram_message(number, text) for number, text in enumerate(texts, 1))
    path.write_text(json.dumps(telegram_chat(*messages)))
    return path


def nudges(story):
    return [each.nudge.text for each in story.signals("intent.nudge")]


def agenda(story):
    return [story.when(each.start) for each in story.memory.agenda(story.space, *JUNE)]


def test_a_split_message_goes_whole_but_a_lookalike_id_stays(either, space, tmp_path):
    nucleate("ingest", export(tmp_path / "chat.json", "la " * 25_000, "short"), "--space", space)
    own = [chat(space, "mine", id=name) for name in ("telegram:77:1#9", "m", "m#2")]
    write_log(tmp_path / "own.jsonl", own)
    nucleate("ingest", tmp_path / "own.jsonl")
    assert "telegram:77:1#3" in events(either, space)
    either.forget(space, ["telegram:77:1", "m"])
    nucleate("ingest", export(tmp_path / "chat.json", "la " * 40_000, "short"), "--space", space)
    assert list(events(either, space)) == ["telegram:77:2", "telegram:77:1#9", "m#2"]


def test_a_split_section_of_a_note_goes_whole(either, space, tmp_path):
    (note := tmp_path / "diary.md").write_text(f"# Long\n{'la di da. ' * 1100}\n# Next\nIt rains.\n")
    nucleate("ingest", note, "--space", space)
    first, *rest = events(either, space)
    assert len(rest) == 3
    either.forget(space, first)
    assert [each["text"] for each in events(either, space).values()] == ["# Next\nIt rains."]


@pytest.mark.parametrize("change", [{}, {"status": "cancelled"}])
def test_a_changed_entry_does_not_come_back_as_it_was(either, space, change):
    story = Story(either, space)
    story.books("mon 09:00", "Dentist", "wed 10:00")
    either.forget(space, story.books("mon 10:00", "Dentist", "thu 15:00", sequence=1, **change))
    assert (agenda(story), events(either, space)) == ([], {})


def test_forgetting_an_old_version_leaves_the_current_one(story):
    old = story.books("mon 09:00", "Dentist", "wed 10:00")
    story.books("mon 10:00", "Dentist", "thu 15:00", sequence=1)
    story.memory.forget("ada", old)
    assert agenda(story) == ["thu 15:00"]


def test_a_moved_occurrence_stays_out_of_its_series_which_takes_all_the_rest(story, tmp_path):
    series = story.books("mon 09:00", "Zqxplum", "wed 10:00", rrule="FREQ=WEEKLY")
    moved = story.books("mon 10:00", "Zqxplum", "thu 15:00", recurrence_id=story.time("wed 10:00"))
    story.books("mon 11:00", "Zqxplum", "fri+1 15:00", recurrence_id=story.time("wed+1 10:00"))
    story.memory.forget("ada", moved)
    story.memory.save("ada", tmp_path / "saved")
    story.memory.restore(tmp_path / "saved", space="copy")
    assert agenda(story) == agenda(Story(story.memory, "copy")) == ["fri+1 15:00", "wed+2 10:00"]
    story.memory.erase("copy")
    story.memory.forget("ada", series)
    assert (agenda(story), in_folder(tmp_path / "memory", "zqxplum")) == ([], [])


def test_a_followed_calendar_does_not_bring_a_forgotten_entry_back(story):
    feed, memory = CalendarFeed(name="work", url="https://calendar.example/a.ics", space="ada"), story.memory

    def refresh(day):
        lines = "UID:u", "DTSTAMP:20250501T080000Z", f"DTSTART:202506{day:02}T140000Z", "SUMMARY:Dentist"
        copy, held = (
            read_copy(feed, calendar(entry(*lines)).encode()),
            current_entries(memory._backend.store, "ada"),
        )
        return memory.publish(changed_entries(feed, copy, held, (), datetime.now(UTC))).accepted

    refresh(3)
    memory.forget("ada", refresh(5))
    assert (refresh(5), agenda(story)) == ([], [])


def test_a_word_shared_with_a_nudge_blanks_nothing(either, space):
    story = Story(either, space)
    weather = story.says("mon 08:59", "Tom asked about the weather")
    story.says("mon 09:00", "remind me in 2 hours to take my pills")
    story.waits("mon 11:00")
    before = story.signals("intent.")
    either.forget(space, weather)
    assert story.signals("intent.") == before
    assert nudges(story) == ["Reminder: Take my pills."]


def test_a_title_that_borrowed_from_a_turn_is_blanked_and_its_nudge_sent_anew(story, tmp_path):
    boots = story.says("mon 08:59", "the new zqxplum boots pinch")
    story.says("mon 09:00", "remind me in 2 hours to take them back")
    story.waits("mon 11:00")
    assert "zqxplum" in nudges(story)[0]
    story.memory.forget("ada", boots)
    story.waits("mon 11:30")
    assert nudges(story) == ["Reminder: Take them back."]
    assert in_folder(tmp_path / "memory", "zqxplum") == []


def test_a_nudge_outlasts_the_message_that_happened_to_trigger_it(story, tmp_path):
    now = datetime.now(UTC)
    story.memory.publish(chat("ada", "remind me in 2 hours to take my pills", at=now - timedelta(hours=3)))
    (nudge,) = story.memory.publish(chat("ada", "It rains", id="rain", meta={"a": "zqxplum"})).signals
    story.memory.forget("ada", "rain")
    story.memory.advance("ada")
    assert [(each.id, each.nudge) for each in story.signals("intent.nudge")] == [(nudge.id, nudge.nudge)]
    assert in_folder(tmp_path / "memory", "zqxplum") == []


@pytest.mark.parametrize("forgotten", [0, 1])
def test_a_reminder_that_was_asked_for_twice_keeps_its_nudge(story, forgotten):
    said = [story.says(at, "remind me at 11am to take my pills") for at in ("mon 09:00", "mon 10:00")]
    story.waits("mon 11:00")
    story.memory.forget("ada", said[forgotten])
    story.waits("mon 11:30")
    (nudge,) = story.signals("intent.nudge")
    assert (nudge.node.id, nudge.evidence) == (story.intent().id, [said[1 - forgotten]])


def test_a_reminder_whose_closing_is_forgotten_is_still_sent(story):
    story.says("mon 09:00", "remind me at 11am to take my pills")
    done = story.says("mon 10:00", "I took my pills")
    story.waits("mon 11:05")
    assert nudges(story) == []
    story.memory.forget("ada", done)
    assert nudges(story) == ["Reminder: Take my pills."]


def test_a_signal_that_quotes_another_node_loses_the_quote(story, tmp_path):
    story.memory.decide("ada", "Use zqxplum for the beds", topic="wood")
    (first,) = events(story.memory, "ada")
    story.memory.decide("ada", "Use oak instead", topic="wood")
    assert "zqxplum" in story.signals()[-1].why
    story.memory.forget("ada", first)
    assert in_folder(tmp_path / "memory", "zqxplum") == []


def test_only_the_unreadable_records_that_copy_the_text_are_blanked(memory):
    text, store = "Tom asked about the café\nand the weather", memory._backend.store
    records = ['{"text": "Bo asked for tea', json.dumps({"text": text})[:-1], '{"text": "Tom asked abo']
    error = InvalidEventError("not_json", "broken")
    rows = [reject_row(reject_of(error, each.encode(), each[-3:], START), None) for each in records]
    store.commit(Commit(time.time(), rejects=rows))
    memory.publish(chat("ada", text, id="m"))
    memory.forget("ada", "m")
    assert sorted(json.loads(row.body)["record"] for row in store.rejects_of(None)) == ["", "", records[0]]


def test_an_undone_import_can_be_redone_except_for_what_was_forgotten_by_name(either, space, tmp_path):
    path = export(tmp_path / "chat.json", "I need to oil the gate", "secret", "hello", "private")
    nucleate("ingest", path, "--space", space)
    either.forget(space, "telegram:77:2")
    for _ in range(2):
        either.forget(space, imported=path)
        either.forget(space, "telegram:77:4")
        assert either.publish(chat(space, "again", id="telegram:77:1")).repeated
        tally = nucleate_json("ingest", path, "--space", space, "--me", "Bo")
        assert (tally["accepted"], tally["repeated"], tally["rejected"]) == (2, 2, 0)
    either.rebuild(space)
    assert list(events(either, space)) == ["telegram:77:1", "telegram:77:3"]
    assert [each.title for each in either.intents(space)] == ["Oil the gate"]


def test_an_import_is_redone_in_a_sealed_store(tmp_path, monkeypatch):
    monkeypatch.setenv("NUCLEATE_ENCRYPTION_KEY", "a" * 44)
    path, data = export(tmp_path / "chat.json", "hello"), ("--data", tmp_path / "data")
    nucleate("ingest", path, *data)
    nucleate("forget", "--import", path, *data)
    assert nucleate_json("ingest", path, *data)["accepted"] == 1
    with Memory(data[1]) as memory:
        assert list(events(memory, "default")) == ["telegram:77:1"]


def test_a_redelivered_record_does_not_redo_an_import(shared_rig, space):
    said = chat(space, "hello", id="m")
    record = {"headers": [("nucleate-imported", b"-")], "timestamp_ms": round(time.time() * 1000)}
    with shared_rig.memory() as memory:
        shared_rig.send("events", [said], **record)
        eventually(lambda: events(memory, space))
        memory.forget(space, imported="-")
        shared_rig.send("events", [said], **record)
        memory.publish(chat(space, "later", id="later"))
        assert list(events(memory, space)) == ["later"]


def test_send_returns_no_id_for_what_it_refused(memory):
    sent = [chat("ada", "one", id="a"), chat("ada", "other", id="a"), chat("ada", "two", id="b")]
    assert memory.send(sent) == ["a", "b"]
    assert memory.send(sent[1]) == []
    assert memory.send(sent[0]) == ["a"]
