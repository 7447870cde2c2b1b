"""Old messages meet today's reader: in a reread, and where a file of format 1 does not say enough."""

import json
from datetime import timedelta

import pytest

from nucleate import Memory, NucleateError, Settings, maintenance
from nucleate.language.reader.message import READER_VERSION
from nucleate.schemas.saved_file import write_lines
from tests.streams.migration import released
from tests.streams.migration.released import ENDED, INTENTS, intents

ACTED_ON = {"coat": "dismissed", "two": "snoozed", "budget": "in_progress", "piano": "open"}


def listed(memory):
    return {each.id: each for each in memory.intents("ada", status="all")}


def assert_keeps_what_was_acted_on(memory):
    found = listed(memory)
    assert {name: found[INTENTS[name]["id"]].status for name in ACTED_ON} == ACTED_ON
    assert found[INTENTS["piano"]["id"]].title == "Ring zqxtuner"


def test_a_reread_drops_the_junk_and_finds_what_was_missed(tmp_path, reader):
    reader.tasks = ["call mom", "renew the passport", "wash the van"]
    with released.opened(tmp_path) as memory:
        signals = memory.rebuild("ada", reread=True).signals
        found = intents(memory)
        assert memory.spaces()[0].reader == READER_VERSION
    assert "junk" not in found
    assert INTENTS["junk"]["id"] in [each.node.id for each in signals if each.type == "intent.retracted"]
    assert found["missed"]["title"] == "Call mom"
    assert found["passport"]["id"] == INTENTS["passport"]["id"]
    assert found["van"]["status"] == "cancelled"


def test_what_the_owner_acted_on_stays_though_the_new_reader_misses_it(tmp_path, reader):
    with released.opened(tmp_path) as memory:
        for reread in (True, False, True):
            memory.rebuild("ada", reread=reread)
            assert_keeps_what_was_acted_on(memory)
            assert set(intents(memory)) == {*ACTED_ON, "vet", "tax"}
            assert intents(memory)["vet"]["snoozed_until"] == INTENTS["vet"]["snoozed_until"]


def test_feedback_stays_with_its_task_when_the_message_turns_out_to_have_two(tmp_path, reader):
    reader.tasks = ["add milk", "email the landlord"]
    with released.opened(tmp_path) as memory:
        memory.rebuild("ada", reread=True)
        both = {each.title: each for each in listed(memory).values() if each.evidence == ["two"]}
    assert {title: each.status for title, each in both.items()} == {
        "Add milk": "open",
        "Email the landlord": "snoozed",
    }
    assert both["Email the landlord"].id == INTENTS["two"]["id"]


def test_a_later_reader_cannot_take_away_what_the_owner_accepted(story, reader):
    reader.tasks = ["oil the gate", "wax the canoe"]
    story.says("mon 09:00", "I need to oil the gate by friday")
    story.says("mon 15:00", "I need to wax the canoe")
    gate = next(each for each in story.intents() if "gate" in each.title)
    story.judges("mon 16:00", gate, "accept")
    reader.tasks = []
    story.memory.rebuild(story.space, reread=True)
    assert [(each.id, each.title, each.due) for each in story.intents()] == [(gate.id, gate.title, gate.due)]


def test_a_reread_gives_feedback_back_to_the_task_that_it_was_for(story):
    story.says("mon 09:00", "Remind me to buy oat milk. Also remind me to buy oat biscuits.")
    biscuits = next(each for each in story.intents() if "biscuits" in each.title)
    story.judges("mon 16:00", biscuits, "done")
    story.memory.rebuild(story.space, reread=True)
    assert {each.title: each.status for each in story.intents()} == {
        "Buy oat milk": "open",
        "Buy oat biscuits": "done",
    }


def test_a_reminder_that_a_reread_finds_long_overdue_sends_no_nudge(tmp_path, reader):
    reader.tasks = ["feed the ferret"]
    with released.opened(tmp_path) as memory:
        memory.feedback("ada", INTENTS["junk"]["id"], "dismiss")
        memory.advance("ada")
        memory.rebuild("ada", reread=True)
        assert "alarm" in intents(memory)
        assert [each for each in memory.advance("ada").signals if each.nudge] == []


def test_a_backup_keeps_what_its_signals_tell_and_only_older_messages_are_read(tmp_path, reader):
    reader.tasks = ["renew the passport", "put out the bins", "call mom"]
    settings = Settings(data=tmp_path / "data")
    maintenance.restore(settings, released.copy("backup", tmp_path / "backup"))
    signalled = INTENTS.keys() - {"passport", "ladder", "gate", "boots", "wifi"}

    def public(listing):
        return {name: [listing[name][each] for each in ("id", "title", "status", "due")] for name in listing}

    with Memory(settings=settings) as memory:
        memory.forget("ada", "weather")
        assert public(intents(memory)) == public({name: INTENTS[name] for name in (*signalled, "passport")})
    assert "I need to oil the gate" in reader.texts
    assert "I need to tune the piano" not in reader.texts


def test_a_saved_space_is_read_once_and_keeps_its_ids_and_feedback(memory, reader, tmp_path):
    reader.tasks = ["renew the passport", "call mom", "wash the van"]
    signals = memory.restore(released.copy("saved", tmp_path / "saved")).signals
    read = len(reader.texts)
    memory.rebuild("ada")
    assert len(reader.texts) == read == len(memory.browse("ada", "events", limit=100)) - 2
    assert_keeps_what_was_acted_on(memory)
    found = intents(memory)
    assert [found["passport"][each] for each in ("id", "due")] == [
        INTENTS["passport"][each] for each in ("id", "due")
    ]
    assert found["van"]["status"] == "cancelled"
    signals += memory.advance("ada", ENDED + timedelta(minutes=1)).signals
    assert [each for each in signals if each.nudge] == []


@pytest.mark.parametrize(
    "recorded",
    [
        [],
        {"raised": [{"id": "nudges-0"}]},
        {"raised": [{"id": "i-" + "0" * 24, "due": {"at": "9999-12-31T00:00:00Z"}}]},
        {"raised": [{"id": "i-" + "0" * 24, "due": {"zone": "Mars/Olympus"}}]},
        {"states": [{"intent": "i-" + "0" * 24, "title": "not a field of a state"}]},
    ],
)
def test_a_saved_record_that_is_malformed_is_refused(memory, tmp_path, recorded):
    *lines, last, _ = released.content("saved").splitlines()
    with (tmp_path / "saved").open("wb") as stream:
        write_lines(stream, [*lines, json.dumps(json.loads(last) | {"recorded": recorded}).encode()])
    with pytest.raises(NucleateError, match="is not a saved event"):
        memory.restore(tmp_path / "saved")
    assert memory.spaces() == []
