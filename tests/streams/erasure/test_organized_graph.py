"""The retention limit, and what forgetting leaves of the organized graph."""

from datetime import UTC, datetime, timedelta

from nucleate import Memory
from tests.commands import eventually
from tests.logs import chat
from tests.story import Story
from tests.traces import in_folder


def texts(memory):
    return [node["text"] for node in memory.export("ada")["nodes"] if node["type"] == "event"]


def test_only_a_limit_that_the_owner_sets_deletes_what_was_said(memory, tmp_path):
    today = datetime.now(UTC).date()
    story = Story(memory, monday=today - timedelta(days=today.weekday(), weeks=52))
    story.says("mon 09:00", "The greenhouse label reads zqxplum")
    story.books("mon 10:00", "Choir", "fri 19:00", rrule="FREQ=WEEKLY")
    story.says("mon+50 09:00", "The greenhouse needs paint")
    story.waits("mon+51 09:00")
    assert len(texts(memory)) == 3
    assert memory.configure("ada", keep_days=30).keep_days == 30
    story.waits("tue+51 09:00")
    assert in_folder(tmp_path / "memory", "zqxplum") == []
    assert texts(memory) == ["Choir", "The greenhouse needs paint"]
    memory.configure("ada", keep_days=7)
    assert texts(memory) == ["Choir"]


def test_a_limit_can_be_lifted(story):
    story.memory.configure("ada", keep_days=1)
    story.says("mon 09:00", "The greenhouse needs paint")
    story.memory.configure("ada", keep_days=0)
    story.waits("mon+9 09:00")
    assert len(texts(story.memory)) == 1


def limit_to_a_week(memory):
    now = datetime.now(UTC)
    memory.publish([chat("ada", "old news", at=now - timedelta(days=9)), chat("ada", "fresh news", at=now)])
    memory.configure("ada", keep_days=7)


def test_the_timers_enforce_the_limit(memory):
    limit_to_a_week(memory)
    memory._backend.wake()
    assert texts(memory) == ["fresh news"]
    assert memory._backend.wake().accepted == []


def test_a_workers_timers_enforce_the_limit(rig):
    rig.start_worker(env={"NUCLEATE_TIMERS": "true"})
    with rig.memory() as memory:
        limit_to_a_week(memory)
        eventually(lambda: texts(memory) == ["fresh news"])


def test_no_forgotten_word_survives_in_what_was_organized(tmp_path):
    with Memory(tmp_path) as memory, Memory(tmp_path) as reader:
        story = Story(memory)
        secret = [
            story.says(f"{day}+{week} 09:00", text, thread="secret")
            for week in (0, 3, 6)
            for day, text in [
                ("mon", "I rang Zqxplum, I'm devastated"),
                ("tue", "I met Zqxplum Nair in Lisbon"),
            ]
        ]
        story.says("wed+6 09:00", "It rains in Lisbon")
        memory.alias("ada", "Zqxplum", "Zqxplum the Elder")
        memory.rename("ada", memory.node("ada", "Zqxplum Nair").id, "Dr Zqxplum")
        memory.recalled("ada", secret)
        story.waits("mon+20 09:00")
        for kind in ("entities", "episodes", "sagas", "threads", "proposals"):
            assert "zqxplum" in repr(memory.browse("ada", kind)).lower(), kind
        assert "Zqxplum" in repr(memory.history("ada"))
        assert reader.recall("ada", "zqxplum")

        memory.forget("ada", thread="secret")
        assert in_folder(tmp_path, "zqxplum") == []
        for each in (memory, reader):
            assert each.recall("ada", "zqxplum", mode="deep") == []
            assert "zqxplum" not in repr([each.history("ada"), each.prompt("ada", "Lisbon")]).lower()
            assert each.node("ada", "Lisbon").size == 1
