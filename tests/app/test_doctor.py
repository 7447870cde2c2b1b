import json
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from nucleate import Memory, Settings
from nucleate.cli.main import app

KEY = "correct horse battery staple"
HEAVY = {"numpy", "pydantic", "rich", "cryptography", "httpx", "fastapi", "mcp", "faust", "aiokafka", "neo4j"}
HEAVY |= {"redis", "tokenizers", "icalendar", "uvicorn", "asyncio", "sqlite3"}


@pytest.fixture
def doctor(tmp_path):
    def run(*options, **settings):
        """What is not ok, by check."""
        env = {f"NUCLEATE_{name.upper()}": str(value) for name, value in settings.items()}
        usual = {"NUCLEATE_DATA": str(tmp_path / "data"), "NUCLEATE_ENCODER": "lexical"}
        done = CliRunner().invoke(app, ["doctor", "--json", *options], env=usual | env)
        report = json.loads(done.stdout)
        assert done.exit_code == (0 if report["ok"] else 1)
        assert "horse" not in done.output
        found = [each for each in report["checks"] if each["status"] != "ok"]
        assert all(each["mend"] for each in found)
        assert report["ok"] == all(each["status"] == "warn" for each in found)
        return {each["check"]: f"{each['status']}: {each['detail']}" for each in found}

    return run


def test_a_new_installation_is_well_and_nothing_is_created(doctor, tmp_path):
    assert doctor() == {}
    assert doctor(encoder="minilm", cache=tmp_path / "cache", model="")["model"].startswith("warn")
    assert list(tmp_path.iterdir()) == []


def test_wrong_and_doubtful_settings_are_named(doctor, tmp_path):
    assert "partitions" in doctor(partitions=0)["settings"]
    assert "also needs NUCLEATE_NEO4J" in doctor(kafka="127.0.0.1:1")["settings"]
    assert doctor(encription_key=KEY)["settings"].startswith("warn: NUCLEATE_ENCRIPTION_KEY is no setting")
    (file := tmp_path / "nucleate.toml").write_text(f'encryption_key = "{KEY}"')
    file.chmod(0o644)
    assert "Every user can read" in doctor(config=file)["settings"]


def test_a_store_is_checked_against_its_key_and_its_encoder(doctor, tmp_path):
    with Memory(tmp_path / "data", settings=Settings(encryption_key=KEY, encoder="lexical")) as memory:
        memory.publish({"type": "chat", "space": "ada", "text": "hello"})
    assert doctor(encryption_key=KEY) == {}
    assert "is sealed" in doctor()["store"]
    assert "is not the key" in doctor(encryption_key=KEY + "!")["store"]
    assert "folded with lexical" in doctor(encryption_key=KEY, encoder="minilm")["model"]
    assert "Could not read the model" in doctor(encoder="minilm", model=tmp_path)["model"]
    (tmp_path / "data/nucleate.sqlite").write_text("not a database" * 100)
    assert doctor()["store"].startswith("fail")
    assert "cannot be written" in doctor(data=tmp_path / "data/nucleate.sqlite")["store"]


def test_servers_that_never_answer_are_given_up_on_and_no_secret_is_shown(doctor):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        at = f"127.0.0.1:{silent.getsockname()[1]}"
        servers = {"kafka": at, "neo4j": f"bolt://{at}", "redis": f"redis://:horse@{at}"}
        found = doctor("--timeout", "0.3", calendar=f"http://{at}/horse.ics", **servers)
    assert sorted(found) == ["calendar", "kafka", "neo4j", "redis"]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "nucleate", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "doctor" in done.stdout
    assert "nucleate.cli.start" in imported
    assert imported & HEAVY == set()
