from unittest.mock import Mock

from typer.testing import CliRunner

from nucleate.cli.main import app
from nucleate.graph.store.errors import StoreUnavailableError
from nucleate.streams.core.embedded import EmbeddedLog
from tests.commands import nucleate, nucleate_json
from tests.logs import as_json, chat


def test_an_intent_is_steered_from_the_command_line(tmp_path):
    env = {"NUCLEATE_DATA": str(tmp_path), "NUCLEATE_SPACE": "ada"}
    settings = nucleate_json("configure", "--timezone", "asia/tokyo", "--quiet-hours", "10pm-7am", env=env)
    assert (settings["timezone"], settings["quiet_hours"]) == ("Asia/Tokyo", "22:00-07:00")
    entry = {
        "type": "calendar",
        "uid": "u",
        "title": "Choir",
        "start": "2020-01-01T19:00",
        "rrule": "FREQ=DAILY",
    }
    events = [chat("ada", "I need to oil the gate"), chat("ada", "I need to paint the gate"), entry]
    nucleate("ingest", stdin="\n".join(map(as_json, events)).encode(), env=env)
    assert "could be any of 2" in nucleate("feedback", "gate", "done", env=env, status=1).stderr
    assert "has no intent" in nucleate("feedback", "", "done", env=env, status=1).stderr
    nucleate("feedback", "paint", "modify", "--due", "tomorrow 9am", env=env)
    first = nucleate_json("actions", env=env)[0]["intent"]
    assert (first["title"], first["due"][10:]) == ("Paint the gate", "T09:00:00+09:00")
    nucleate("start", first["id"][:10], "--agent", "painter", env=env)
    assert "intent.done Paint the gate" in nucleate("report", "paint", "two coats", env=env).stdout
    assert "the intent is done" in nucleate("feedback", "paint", "snooze", env=env, status=1).stderr
    assert nucleate("agenda", "--days", 3, env=env).stdout.count("Choir") == 3
    assert len(nucleate_json("agenda", "--start", "2025-06-09", "--end", "2025-06-11", env=env)) == 2


def test_watch_reports_each_outage_once_and_loses_no_signal(tmp_path, monkeypatch):
    nucleate("ingest", "--data", tmp_path, stdin=as_json(chat("ada", "I need to oil the gate")).encode())
    down = StoreUnavailableError("The store is down.")
    monkeypatch.setenv("NUCLEATE_TIMERS", "true")
    monkeypatch.setattr(EmbeddedLog, "wake", Mock(side_effect=[down, down, None, down, None, SystemExit]))
    result = CliRunner().invoke(app, ["watch", "--after", "0", "--data", str(tmp_path)])
    assert result.stderr.count("The store is down.") == 2
    assert result.stdout.count("intent.crystallized") == 1
