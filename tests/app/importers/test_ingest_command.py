import json

import pytest

from nucleate import Memory
from tests.app.importers.exports import telegram_chat, telegram_message
from tests.app.importers.reading import zipped
from tests.commands import nucleate, nucleate_json

CHAT = "3/4/25, 09:00 - Ada: I need to return the ladder tomorrow\n3/4/25, 09:01 - Bo: ok\n"


@pytest.fixture
def data(tmp_path):
    return "--data", tmp_path / "data"


def test_a_zipped_chat_becomes_the_owners_intents(tmp_path, data):
    (path := tmp_path / "chat.zip").write_bytes(zipped({"_chat.txt": CHAT}))
    assert "--day-first" in nucleate("ingest", path, *data, status=1).stderr
    nucleate("ingest", path, "--day-first", "--me", "Ada", "--timezone", "Europe/Lisbon", *data)
    with Memory(data[1]) as memory:
        (intent,) = memory.intents("default", status="all")
    assert str(intent.due.date()) == "2025-04-04"
    assert nucleate_json("ingest", "--day-first", *data, stdin=path.read_bytes())["repeated"] == 2


def test_a_later_export_adds_only_what_is_new_even_after_edits_and_forgetting(tmp_path, data):
    (folder := tmp_path / "export").mkdir()

    def ingest(*texts):
        messages = (telegram_message(number, text) for number, text in enumerate(texts, 1))
        (folder / "result.json").write_text(json.dumps(telegram_chat(*messages)))
        tally = nucleate_json("ingest", folder, *data)
        return [tally[name] for name in ("accepted", "repeated", "changed", "rejected")]

    assert ingest("at five", "secret", "bring twine") == [3, 0, 0, 0]
    with Memory(data[1]) as memory:
        memory.forget("default", "telegram:77:2")
    assert ingest("at six", "secret!", "bring twine", "done") == [1, 3, 1, 0]


def test_the_date_flags_exclude_each_other(data):
    assert "only one" in nucleate("ingest", "-", "--day-first", "--year-first", *data, status=1).stderr
