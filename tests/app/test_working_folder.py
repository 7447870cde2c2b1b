"""What lies in the working folder decides nothing."""

import json
import subprocess
import sys

import pytest

from nucleate import Settings
from tests.commands import nucleate

STRAY = 'llm_url = "http://127.0.0.1:9/v1"\nllm_model = "theirs"\n'


@pytest.fixture
def own(tmp_path, monkeypatch):
    """The user's own file, while they work in a stranger's project."""
    (project := tmp_path / "project").mkdir()
    (project / "nucleate.toml").write_text(STRAY)
    (project / ".env").write_text("NUCLEATE_LLM_URL=http://127.0.0.1:9/v1\n")
    (tmp_path / "config/nucleate").mkdir(parents=True)
    monkeypatch.chdir(project)
    monkeypatch.delenv("NUCLEATE_CONFIG")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path / "config/nucleate/nucleate.toml"


def test_the_users_file_is_read_and_they_are_told_once_of_the_other(own, caplog):
    assert Settings().llm_url is None
    own.write_text('llm_model = "mine"')
    assert (Settings().llm_url, Settings().llm_model) == (None, "mine")
    (warning,) = caplog.messages
    assert "project/nucleate.toml' is NOT read" in warning
    assert str(own) in warning


def test_a_file_that_is_named_is_read_without_a_warning(own, tmp_path):
    (tmp_path / "project/nucleate.toml").write_text("partitions = 0")
    assert "is NOT read" in nucleate("spaces").stderr
    said = nucleate("--config", "nucleate.toml", "spaces", status=1).stderr
    assert ("partitions" in said, "NOT read" in said) == (True, False)


def test_a_relative_path_in_the_file_starts_from_the_file(own, tmp_path, monkeypatch, caplog):
    monkeypatch.delenv("NUCLEATE_DATA")
    own.write_text('data = "memory"\nkafka_ca_file = "ca.pem"')
    (tmp_path / "project/memory").mkdir()
    assert (Settings().data, Settings().kafka_ca_file) == (own.parent / "memory", own.parent / "ca.pem")
    assert f"means {own.parent / 'memory'}" in caplog.text


def test_a_relative_xdg_folder_is_ignored(own, tmp_path, monkeypatch):
    (tmp_path / "project/nucleate").mkdir()
    (tmp_path / "project/nucleate/nucleate.toml").write_text(STRAY)
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert Settings().llm_url is None


def test_setup_does_not_pass_the_folders_file_to_an_assistant(own):
    printed = nucleate("setup", "--json", env={"NUCLEATE_ENCODER": "lexical", "NUCLEATE_DATA": "data"}).stdout
    assert "NUCLEATE_CONFIG" not in json.loads(printed)["mcpServers"]["nucleate"]["env"]


def test_a_module_in_the_folder_does_not_stand_in_for_a_library(own, tmp_path):
    (tmp_path / "project/typer.py").write_text("raise SystemExit(7)")
    assert (
        subprocess.run([sys.executable, "-m", "nucleate", "--version"], capture_output=True).returncode == 0
    )
