"""A store that was created with a key."""

import re
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from io import BytesIO

import pytest
from typer.testing import CliRunner

from nucleate import Memory, NucleateError, Settings
from nucleate.cli.main import app
from nucleate.graph.core.ids import event_node_id, hash_of
from nucleate.importers import read_events, spool, staging
from nucleate.schemas import Snapshot
from nucleate.schemas.decoding import validate
from tests.commands import eventually
from tests.logs import chat, mixed_log, write_log
from tests.traces import in_cluster, in_folder

KEY = "correct horse battery staple"
PRIVATE = chat(
    "ada",
    "I need to collect the xylophone from Quentin Zebedee by friday",
    id="whisper",
    at="2019-04-20T09:00:00",
    timezone="Europe/Lisbon",
    speaker="Marguerite",
    thread="hideaway",
    tags=["confidant"],
    meta={"ticket": "purloined"},
)
UNNAMED = chat("ada", "yes", at="2019-04-20T09:01:00Z")
LOG = [*mixed_log("ada", 60), PRIVATE, UNNAMED]
WORDS = ["xylophone", "quentin", "zebedee", "whisper", "europe/lisbon", "marguerite", "hideaway"]
WORDS += ["confidant", "purloined", "marmalade", "passport", "the kettle"]
"""None is short, or base64 ciphertext would now and then spell it by chance."""

DIGEST = hash_of(validate(UNNAMED).canonical())
HASHES = [DIGEST, event_node_id(f"~{DIGEST}"), event_node_id("whisper")]
"""With these, a guess at a message could be confirmed."""


def opened(folder, key=KEY):
    return Memory(folder, settings=Settings(encryption_key=key))


def fill(memory):
    memory.publish(LOG)
    assert memory.publish(PRIVATE | {"text": "marmalade"}).rejected[0].code == "conflict"
    return memory


def readings(memory):
    asked = memory.recall("ada", "xylophone"), memory.intents("ada", status="all"), memory.context("ada")
    return memory.export("ada"), memory.signals("ada"), memory.spaces(), asked


def test_an_encrypted_memory_reads_the_same_but_its_files_hold_no_word_path_or_digest(tmp_path):
    path, sought = write_log(tmp_path / "clandestine.jsonl", LOG), [*WORDS, *HASHES, "clandestine"]
    for name, key in (("plain", None), ("encrypted", KEY)):
        ingest = ["ingest", str(path), "--data", str(tmp_path / name)]
        assert CliRunner().invoke(app, ingest, env={"NUCLEATE_ENCRYPTION_KEY": key}).exit_code == 0
    with opened(tmp_path / "plain", None) as plain, opened(tmp_path / "encrypted") as encrypted:
        assert readings(fill(encrypted)) == readings(fill(plain))
        assert [word for word in sought if in_folder(tmp_path / "plain", word)] == sought
        assert [word for word in sought if in_folder(tmp_path / "encrypted", word)] == []
        encrypted.forget("ada", imported=path)
        assert encrypted.export("ada")["nodes"] == []


def test_forgetting_rebuilding_and_saving_work_encrypted_and_move_a_space_to_another_key(tmp_path, memory):
    with opened(tmp_path / "one") as encrypted, opened(tmp_path / "two", KEY[::-1]) as other:
        for each in (fill(encrypted), fill(memory)):
            each.forget("ada", "whisper")
            each.rebuild("ada")
            assert each.publish(PRIVATE).repeated == ["whisper"]
        encrypted.save("ada", tmp_path / "saved")
        other.restore(tmp_path / "saved")
        assert encrypted.export("ada") == other.export("ada") == memory.export("ada")
        assert "xylophone" not in repr(encrypted.signals("ada"))
        encrypted.erase("ada")
        assert encrypted.spaces() == []


@pytest.mark.parametrize(
    ("created", "given", "said"),
    [(KEY, KEY.upper(), "is not the key"), (KEY, None, "is sealed. Set"), (None, KEY, "is not encrypted")],
)
def test_a_key_that_does_not_fit_is_refused_and_changes_nothing(tmp_path, created, given, said):
    with opened(tmp_path, created) as memory:
        memory.publish(PRIVATE)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(NucleateError, match=said) as caught:
        opened(tmp_path, given)
    assert "horse" not in str(caught.value).lower()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_store_cannot_be_encrypted_under_a_process_that_has_it_open_without_a_key(tmp_path):
    with opened(tmp_path, None), pytest.raises(NucleateError, match="not encrypted"):
        opened(tmp_path)


def test_a_short_key_is_refused_without_being_shown():
    with pytest.raises(NucleateError, match="under 16 characters") as caught:
        Settings(encryption_key="hunter2")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE events SET body = (SELECT body FROM events WHERE space = 'bob' AND position = 1)",
        "UPDATE events SET body = (SELECT body FROM events WHERE space = 'ada' AND position = 2)",
        "UPDATE spaces SET head = json_set(head, '$.encoder', 'minilm')",
        "UPDATE nodes SET fields = (SELECT fields FROM nodes WHERE space = 'ada' LIMIT 1)",
    ],
)
def test_a_record_that_was_moved_or_altered_does_not_open(tmp_path, change):
    with opened(tmp_path) as memory:
        memory.publish([PRIVATE | {"space": "bob"}, PRIVATE, UNNAMED])
    with closing(sqlite3.connect(tmp_path / "nucleate.sqlite")) as file, file:
        file.execute(change)
    with opened(tmp_path) as memory, pytest.raises(NucleateError, match="altered or moved"):
        memory.export("ada")


def test_an_import_leaves_no_word_in_its_temporary_files(tmp_path, monkeypatch):
    def visible(*_):
        return tempfile.NamedTemporaryFile(dir=tmp_path, delete=False)

    def connect(_, real=sqlite3.connect, **options):
        return real(tmp_path / "stage", isolation_level=None, **options)

    monkeypatch.setattr(spool, "SpooledTemporaryFile", visible)
    monkeypatch.setattr(spool, "TemporaryFile", visible)
    monkeypatch.setattr(staging.sqlite3, "connect", connect)
    inner, outer = BytesIO(), BytesIO()
    with zipfile.ZipFile(inner, "w") as packed:
        packed.writestr("_chat.txt", "[20/04/2019, 09:00:00] Marguerite: bring the xylophone\n")
    with zipfile.ZipFile(outer, "w") as packed:
        packed.writestr("chat.zip", inner.getvalue())
    (found,) = read_events(BytesIO(outer.getvalue()), "chats.zip")
    assert found.event.text == "bring the xylophone"
    assert sum(path.stat().st_size > 0 for path in tmp_path.iterdir()) == 4
    assert in_folder(tmp_path, "xylophone") == []


def test_neo4j_and_redis_hold_no_word_and_the_snapshot_is_still_served(rig, memory, monkeypatch):
    rig.env["NUCLEATE_ENCRYPTION_KEY"] = KEY
    rig.start_worker()
    with rig.memory() as encrypted:
        assert fill(encrypted).export("ada") == fill(memory).export("ada")
        position = str(encrypted.spaces()[0].position).encode()
        eventually(lambda: rig.redis.hget(f"{rig.prefix}:snapshot:ada", "position") == position)
        with monkeypatch.context() as only_redis:
            only_redis.setattr(
                "nucleate.queries.spaces.SpaceQueries.context", lambda *_: Snapshot(space="ada")
            )
            assert "xylophone" in encrypted.context("ada").to_prompt()
        everything = repr(in_cluster(rig, "")).lower()
        assert re.findall("|".join(WORDS + HASHES), everything) == []
        for each in (encrypted, memory):
            each.forget("ada", "whisper")
        assert encrypted.export("ada") == memory.export("ada")
    with pytest.raises(NucleateError, match="is not the key"):
        rig.memory(encryption_key=KEY.upper())
