import json
import socket
import subprocess
from pathlib import Path

import pytest

from nucleate import Settings
from tests.commands import nucleate, nucleate_json, spawn
from tests.logs import as_json, chat, mixed_log, write_log

README = Path(__file__).parents[3] / "README.md"
CALENDAR = """BEGIN:VCALENDAR\r
BEGIN:VEVENT\r
UID:dentist\r
DTSTAMP:20250601T080000Z\r
DTSTART:20250603T140000Z\r
SUMMARY:Dentist\r
END:VEVENT\r
END:VCALENDAR\r
"""


def test_the_commands_work_alike_in_both_modes(mode, space, tmp_path, memory):
    log, scope = mixed_log(space), ("--space", space)
    signals = memory.publish(log).signals
    path = write_log(tmp_path / "log.jsonl", log)
    assert f"{len(log)} accepted, 0 repeated, 0 rejected" in nucleate("ingest", path, env=mode).stdout
    assert nucleate_json("ingest", stdin=path.read_bytes(), env=mode)["repeated"] == len(log)
    assert nucleate_json("spaces", *scope, env=mode) == [memory.spaces()[0].model_dump(mode="json")]
    assert memory.intents(space)[0].title in nucleate("intents", *scope, env=mode).stdout
    assert memory.concepts(space)[0].title in nucleate("concepts", *scope, env=mode).stdout
    assert nucleate("context", *scope, env=mode).stdout == memory.context(space).to_prompt() + "\n"
    watched = nucleate("watch", *scope, "--after", 0, "--no-follow", "--json", env=mode).stdout
    assert [json.loads(line)["id"] for line in watched.splitlines()] == [signal.id for signal in signals]
    nucleate("rebuild", *scope, env=mode)
    assert nucleate_json("export", *scope, env=mode) == memory.export(space)


def test_watch_prints_a_signal_as_it_happens(either, space):
    with spawn("watch", "--space", space, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watch:
        try:
            assert b"Watching" in watch.stderr.readline()
            either.publish(chat(space, "I need to descale the kettle"))
            assert b"intent.crystallized Descale the kettle" in watch.stdout.readline()
        finally:
            watch.kill()


def test_a_bad_line_is_named_and_the_good_ones_go_in(tmp_path):
    path = tmp_path / "log.jsonl"
    path.write_text(f"{as_json(chat('ada', 'one'))}\n{{oops\n{as_json(chat('ada', 'two'))}\n")
    done = nucleate("ingest", path, tmp_path / "missing.ics", "--data", tmp_path, status=1)
    assert f"{path}:2: not JSON" in done.stderr
    assert "missing.ics: No such file" in done.stderr
    assert "2 accepted, 0 repeated, 1 rejected" in done.stdout


def test_a_calendar_is_read_from_standard_input(tmp_path):
    nucleate("ingest", "--data", tmp_path, "--space", "ada", stdin=CALENDAR.encode())
    assert "Dentist (Tue 2025-06-03 14:00)" in nucleate("context", "--data", tmp_path).stdout


def test_users_text_cannot_steer_the_terminal(tmp_path):
    text = (
        "Remind me tomorrow to paint the [red]fence[/red] and the \x1b[2Jgate by the \x9b31mshed\u202e door"
    )
    nucleate("ingest", "--data", tmp_path, stdin=as_json(chat("[bold]ada", text)).encode())
    for command in (["intents"], ["context"], ["spaces"], ["watch", "--after", 0, "--no-follow"]):
        shown = nucleate(*command, "--data", tmp_path).stdout
        assert not {"\x1b", "\x9b", "\u202e"} & set(shown)
        assert "[red]" in shown or "[bold]" in shown


@pytest.mark.parametrize(
    ("arguments", "env", "named"),
    [
        (["worker"], {}, "A worker needs NUCLEATE_KAFKA"),
        (["spaces"], {"NUCLEATE_KAFKA": "127.0.0.1:1"}, "also needs NUCLEATE_NEO4J and NUCLEATE_REDIS"),
        (["spaces"], {"NUCLEATE_NEO4J": "bolt://neo4j:hunter2@127.0.0.1"}, "give the login in"),
        (["spaces"], {"NUCLEATE_PARTITIONS": "many"}, "partitions: Input should be a valid integer"),
        (["intents", "--status", "finished"], {}, "There is no status 'finished'"),
        (["schema", "events"], {}, "Choose from event,"),
    ],
)
def test_a_mistake_is_explained(arguments, env, named):
    message = nucleate(*arguments, env=env, status=1).stderr
    assert named in message
    assert "hunter2" not in message


def test_a_settings_file_as_windows_saves_it_is_read(tmp_path):
    path = tmp_path / "nucleate.toml"
    path.write_text('Encoder = "Lexical"\r\nPartitions = 0\r\n', "utf-8-sig")
    assert "partitions" in nucleate("spaces", env={"NUCLEATE_CONFIG": str(path)}, status=1).stderr


def test_a_line_separator_inside_a_setting_is_kept(tmp_path, monkeypatch):
    (path := tmp_path / "nucleate.toml").write_text('kafka_user = "ada\u2028b"', "utf-8")
    monkeypatch.setenv("NUCLEATE_CONFIG", str(path))
    assert Settings().kafka_user == "ada\u2028b"


def test_a_folder_that_is_named_wins_over_a_configured_cluster(tmp_path, memory):
    memory.publish(chat("ada", "I need to oil the gate"))
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        cluster = {
            "NUCLEATE_KAFKA": address,
            "NUCLEATE_NEO4J": f"bolt://{address}",
            "NUCLEATE_REDIS": f"redis://{address}",
        }
        assert "Oil the gate" in nucleate("intents", "--data", tmp_path / "memory", env=cluster).stdout
        assert "The embedded mode" in nucleate("doctor", "--data", tmp_path / "memory", env=cluster).stdout


def test_the_demo_shows_what_it_computed():
    shown = nucleate("demo").stdout
    for part in ("concept.crystallized", "intent.crystallized", "≥ threshold", "evidence:", "## Now"):
        assert part in shown
    excerpt = README.read_text().partition("## How it works")[2].split("```")[1].removeprefix("text\n")
    assert [line for line in excerpt.splitlines() if line not in shown] == []


def test_without_the_model_the_demo_falls_back_and_a_real_store_refuses(tmp_path):
    env = {"NUCLEATE_MODEL": str(tmp_path / "nowhere"), "NUCLEATE_DATA": str(tmp_path)}
    demo = nucleate("demo", env=env)
    assert "lexical encoder" in demo.stderr
    assert "intent.crystallized" in demo.stdout
    refused = nucleate("ingest", stdin=as_json(chat("ada", "hello")).encode(), env=env, status=1)
    assert "NUCLEATE_ENCODER=lexical" in refused.stderr
