"""`make up` and Compose hand every setting of the user's to the worker and the HTTP server."""

import re
import stat
import subprocess
from pathlib import Path

import pytest

from infra import compose, neo4j, services
from infra.__main__ import main
from infra.container_settings import copy_settings, describes_host
from infra.deployment import Deployment
from infra.ports import Ports
from nucleate import Settings
from tests.streams.kafka.support_topic import source

KEY = 'a "key" of $many\\ characters 🔑'
OWN = f"""
Encryption-Key = '{KEY}'
server_key = "the user's own server key"
hosts = ["memory.example"]
llm_url = "http://host.docker.internal:8080/v1"
retention_days = 2.5
timers = false
kafka_security = "SASL_SSL"
redis_password = "of another Redis"

[[webhook]]
url = "https://hooks.example/in"
secret = "whsec_c2l4dGVlbiBjaGFyYWN0ZXJzIGxvbmc="

[[calendar]]
url = "https://calendar.example/ada.ics"

{source("desk")}
"""


def settings_in(file, monkeypatch):
    monkeypatch.setenv("NUCLEATE_CONFIG", str(file))
    return Settings()


def test_compose_passes_on_every_setting():
    text = compose.COMPOSE_FILE.read_text()
    passed = set(re.findall(r"^    NUCLEATE_(\w+):(?:$| \$\{NUCLEATE_\1:\+)", text, re.MULTILINE))
    wanted = {name.upper() for name in Settings.model_fields if not describes_host(name)}
    assert passed == wanted | {"SPACE", "MODEL"}


def test_compose_configures_neo4j_as_the_local_server_is():
    text = compose.COMPOSE_FILE.read_text().replace('"', "")
    for name, value in neo4j.SETTINGS.items():
        assert f"NEO4J_{name.replace('_', '__').replace('.', '_')}: {value}\n" in text


@pytest.mark.parametrize("mounted", ["named.toml", "config/nucleate/nucleate.toml"])
def test_the_users_file_reaches_the_containers_and_stays_private(tmp_path, monkeypatch, mounted):
    (file := tmp_path / "host" / mounted).parent.mkdir(parents=True)
    file.write_text(OWN, "utf-16")
    (copied,) = copy_settings(tmp_path / "host", tmp_path)
    theirs, inside = settings_in(file, monkeypatch), settings_in(copied, monkeypatch)
    assert inside.encryption_key.get_secret_value() == KEY
    assert {name: value for name, value in inside if value != getattr(theirs, name)} == {
        "hosts": ("memory.example", "serve"),
        "log_format": "json",
        "kafka_security": "PLAINTEXT",
        "redis_password": None,
    }
    assert stat.S_IMODE(copied.stat().st_mode) == 0o600


def test_without_a_file_the_containers_get_the_documented_key(tmp_path, monkeypatch):
    (tmp_path / "named.toml").symlink_to("/dev/null")
    inside = settings_in(*copy_settings(tmp_path, tmp_path), monkeypatch)
    assert (inside.server_key.get_secret_value(), inside.hosts) == ("nucleate-local-key", ("serve",))


def test_what_a_container_cannot_reach_is_an_error(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/nucleate").symlink_to(tmp_path / "not mounted")
    with pytest.raises(ValueError, match="Set NUCLEATE_CONFIG"):
        copy_settings(tmp_path, tmp_path)
    (tmp_path / "named.toml").write_text('model = "/models/minilm"')
    with pytest.raises(ValueError, match="Set NUCLEATE_MODEL"):
        copy_settings(tmp_path, tmp_path)


@pytest.fixture
def user(tmp_path, monkeypatch):
    """A user who names their file and model by relative paths."""
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(OWN, "utf-8")
    monkeypatch.setenv("NUCLEATE_CONFIG", "mine.toml")
    monkeypatch.setenv("NUCLEATE_MODEL", "minilm")
    monkeypatch.setenv("nucleate_llm_key", "sk-lower-case")
    return {
        "NUCLEATE_CONFIG": str(tmp_path.resolve() / "mine.toml"),
        "NUCLEATE_MODEL": str(tmp_path.resolve() / "minilm"),
        "NUCLEATE_LLM_KEY": "sk-lower-case",
        "NUCLEATE_SERVER_KEY": "the user's own server key",
    }


def test_make_up_gives_compose_the_users_settings(tmp_path, monkeypatch, user):
    given = []

    def run(command, env, **_):
        given.append(env)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(compose, "available", lambda: True)
    monkeypatch.setattr(compose.subprocess, "run", run)
    assert main(["up", "--free-ports", "--folder", "servers"]) == 0
    assert [user.items() <= env.items() for env in given] == [True] * 3
    readable = [each for each in Path("servers").iterdir() if each.stat().st_mode & stat.S_IROTH]
    assert {each.read_text() for each in readable} <= {""}


def test_make_up_gives_local_processes_the_users_settings(tmp_path, user):
    deployment = Deployment.create(tmp_path / "servers", Ports.free())
    for program in services.programs(deployment):
        assert (
            user | deployment.env | {"NUCLEATE_KAFKA_SECURITY": "PLAINTEXT"}
        ).items() <= program.environment().items()


def test_a_wrong_setting_stops_make_up_before_anything_starts(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NUCLEATE_ENCRYPTION_KEY", "short")
    assert main(["up", "--folder", str(tmp_path / "servers")]) == 1
    assert "encryption_key" in capsys.readouterr().err
    assert not (tmp_path / "servers").exists()
