"""What each release stored opens whole. If this fails, mend the code: users have such files."""

import json
import time
from datetime import timedelta

import pytest

from nucleate import Memory, NucleateError, Settings, maintenance, wiring
from nucleate.graph.core.meta import RULES_VERSION
from nucleate.graph.store.base import FORMAT_VERSION
from nucleate.http.webhooks import WebhookSender
from nucleate.language.reader.message import READER_VERSION
from nucleate.service import keys
from nucleate.service.pools import PooledConnection
from tests.formats import database, kept
from tests.formats.life import ERASED, FORGOTTEN, REMINDED_AT, SPACE
from tests.story import Story
from tests.streams.migration import released


@pytest.fixture(params=range(1, FORMAT_VERSION + 1), ids="format-{}".format)
def files(request):
    return kept.Kept(request.param)


def cut_to(recorded, found):
    """Without the fields that a later release has added."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        return {name: cut_to(recorded[name], found[name]) for name in recorded if name in found}
    if isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        return list(map(cut_to, recorded, found))
    return found


def assert_holds(recorded, found):
    assert cut_to(recorded, found) == recorded


def events_of(derived):
    return [node for node in derived["export"]["nodes"] if node["type"] == "event"]


def assert_folded_again(files, memory):
    """A release that folds this log into another memory must raise RULES_VERSION."""
    if files.recorded["rules"] == RULES_VERSION:
        assert_holds(files.recorded["derived"], kept.derived(memory))
    else:
        assert_holds(events_of(files.recorded["derived"]), events_of(kept.derived(memory)))


def assert_keeps_intents(files, memory):
    """Format 1's are recorded, and later formats store their Readings, so no reader can change them."""

    def intents(derived):
        nodes = [node for node in derived["export"]["nodes"] if node["type"] == "intent"]
        return {node["id"]: (node["title"], node["status"], node["due"]) for node in nodes}

    assert intents(kept.derived(memory)) == intents(files.recorded["derived"])


def assert_has_all_beside_the_log(files, settings):
    """Before any write, which would prune the signals and rejects that are by now over 30 days old."""
    with PooledConnection(wiring.SharedResources(settings)) as seat:
        store = seat.backend.store
        assert_holds(files.recorded["beside"], kept.beside_the_log(seat))
        assert [
            (each.digest, each.access, each.spaces, bool(each.revoked)) for each in keys.listed(store)
        ] == [
            (keys.digest_of(kept.READ_KEY), "read", (SPACE,), False),
            (keys.digest_of(kept.REVOKED_KEY), "read", (SPACE,), True),
        ]
        facts = store.facts()
        assert WebhookSender(kept.WEBHOOK, None)._poll(seat) == {}
        assert store.facts() == facts, "the webhook did not find its place, and started afresh"
        assert [each.name for each in seat.spaces()] == [SPACE]
        assert seat.export(ERASED)["nodes"] == []
        assert store.due_spaces(time.time()) == [SPACE]


def assert_goes_on(memory):
    story, seq = Story(memory, SPACE), memory.spaces()[0].signals
    assert "gutter" in memory.recall(SPACE, "blocked gutter", only="events")[0].text
    assert "boiler" in memory.recall(SPACE, "plumbing leak", mode="semantic", only="events")[0].text
    assert [each.title for each in memory.facts(SPACE) if each.predicate == "lives in"] == [
        "Ada lives in Southmere"
    ]
    assert "Never book before nine" in story.context().to_prompt()

    said = {"type": "chat", "space": SPACE, "speaker": "Ada", "timezone": story.zone.key}
    old = said | {"id": "e3", "at": story.time("mon 08:30"), "text": "I asked Priya about the mortgage"}
    forgotten = said | {
        "id": "e7",
        "at": story.time("mon 14:00"),
        "text": f"I need to relabel the {FORGOTTEN}",
    }
    new = said | {"id": "new", "at": story.time("sat+3 09:00"), "text": "I returned the ladder"}
    receipt = memory.publish([old, forgotten, new])
    assert (receipt.accepted, receipt.repeated) == (["new"], ["e3", "e7"])
    assert receipt.signals[0].seq == seq + 1
    assert [each.closed_by for each in story.intents() if "ladder" in each.title] == ["new"]
    assert FORGOTTEN not in json.dumps(memory.export(SPACE))

    moment = story.time(REMINDED_AT)
    early, due = (memory.advance(SPACE, each).signals for each in (moment - timedelta(minutes=1), moment))
    assert not any(each.nudge and each.nudge.reason == "due" and "clock" in each.nudge.text for each in early)
    assert [(each.node.title, each.nudge.reason) for each in due if each.nudge] == [("Wind the clock", "due")]


@pytest.mark.parametrize(("name", "key"), [("embedded", None), ("sealed", kept.ENCRYPTION_KEY)])
def test_an_embedded_store_opens_whole(files, tmp_path, name, key):
    files.copy(f"{name}.sqlite", tmp_path / "nucleate.sqlite")
    assert_has_all_beside_the_log(files, settings := Settings(data=tmp_path, encryption_key=key))
    with Memory(settings=settings) as memory:
        assert_holds(files.recorded["derived"], kept.derived(memory))
        assert_goes_on(memory)


def test_a_sealed_store_still_needs_its_key(files, tmp_path):
    files.copy("sealed.sqlite", tmp_path / "nucleate.sqlite")
    with pytest.raises(NucleateError, match="is sealed"):
        Memory(tmp_path)


def test_a_stored_log_can_be_folded_again(files, tmp_path):
    files.copy("embedded.sqlite", tmp_path / "nucleate.sqlite")
    with Memory(tmp_path) as memory:
        memory.rebuild(SPACE)
        assert_folded_again(files, memory)
        assert_keeps_intents(files, memory)


def test_a_saved_space_is_restored(files, tmp_path, memory):
    memory.restore(files.copy("ada.nucleate", tmp_path / "saved"))
    assert_folded_again(files, memory)
    assert_goes_on(memory)


@pytest.mark.parametrize("files", range(2, FORMAT_VERSION + 1), indirect=True)
def test_the_records_of_a_migrated_space_are_restored(files, tmp_path, memory):
    memory.restore(files.copy("migrated.nucleate", tmp_path / "saved"))
    assert_holds(released.INTENTS, released.intents(memory))


@pytest.mark.parametrize(("name", "key"), [("cluster", None), ("sealed", kept.ENCRYPTION_KEY)])
def test_a_backup_is_restored_to_a_folder(files, tmp_path, name, key):
    settings = Settings(data=tmp_path / "data", encryption_key=key)
    maintenance.restore(settings, files.copy(f"{name}.backup", tmp_path / "backup"))
    assert_has_all_beside_the_log(files, settings)
    with Memory(settings=settings) as memory:
        assert_folded_again(files, memory)
        assert_keeps_intents(files, memory)
        assert_goes_on(memory)


def test_a_backup_is_restored_to_a_cluster(files, rig, tmp_path):
    # The topics that followed the backup are long gone.
    maintenance.restore(rig.settings(), files.copy("cluster.backup", tmp_path / "backup"), accept_gaps=True)
    assert_has_all_beside_the_log(files, rig.settings())
    with rig.memory() as memory:
        assert_folded_again(files, memory)


def test_a_neo4j_database_opens_whole(files, rig):
    dumped = json.loads(files.read("cluster.neo4j.json"))
    with rig.store():
        assert database.indexes(rig.servers) == dumped["indexes"], "an old database must get the new ones too"
    database.load(rig.servers, dumped)
    assert_has_all_beside_the_log(files, rig.settings())
    with rig.store() as store:
        cursors = {each["name"]: each["offset"] for labels, each in dumped["nodes"] if "Cursor" in labels}
        assert {each.name: each.offset for each in store.all_cursors()} == cursors
    with rig.memory() as memory:
        assert_holds(files.recorded["derived"], kept.derived(memory))
        rig.start_worker()
        assert_goes_on(memory)
        before = memory.intents(SPACE, status="all")
        memory.rebuild(SPACE)
        assert memory.intents(SPACE, status="all") == before
        memory.rebuild(SPACE, reread=True)
        assert memory.spaces()[0].reader == READER_VERSION
    with rig.store() as store:
        assert store.fact("format") == str(FORMAT_VERSION)
