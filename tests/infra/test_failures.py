import socket
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from infra import programs
from infra.__main__ import main
from infra.commands import Command
from infra.deployment import Deployment
from infra.errors import InfraError, MissingProgramsError
from infra.ports import HOST, Ports
from infra.redis import Redis
from infra.servers import running


@pytest.fixture
def empty_path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The only folder on the PATH of a machine with no servers, no installer and no cache."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setattr(programs, "SYSTEM_JAVA_HOMES", ())
    return folder


def write_program(path: Path, script: str) -> None:
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.mark.usefixtures("empty_path")
def test_every_missing_program_is_named(tmp_path: Path) -> None:
    with pytest.raises(MissingProgramsError, match=r"Java 17\+, Maven, Redis"), running(tmp_path / "servers"):
        pass


@pytest.mark.parametrize(("version", "found"), [("1.8", False), ("11", False), ("17", True), ("21", True)])
def test_an_old_java_counts_as_missing(empty_path: Path, version: str, found: bool) -> None:
    write_program(empty_path / "java", f"echo java.home = /jvm; echo java.specification.version = {version}")
    assert (programs.JAVA.find() is not None) == found


def test_a_failed_installation_is_quoted(empty_path: Path) -> None:
    write_program(empty_path / "brew", "echo no space left; exit 1")
    with pytest.raises(MissingProgramsError, match=r"(?s)Maven.*no space left"):
        programs.MAVEN.path()


def test_a_taken_port_is_named_with_the_way_out(tmp_path: Path) -> None:
    with socket.create_server((HOST, 0)) as taken:
        port = taken.getsockname()[1]
        deployment = Deployment.create(tmp_path, replace(Ports.free(), redis=port))
        with pytest.raises(InfraError, match=rf"Redis needs port {port}.*--free-ports"):
            Redis(deployment, detached=False).start()


def test_a_server_that_dies_is_reported_with_the_end_of_its_log(tmp_path: Path) -> None:
    class Broken(Redis):
        def prepare(self) -> Command:
            return [sys.executable, "-c", "raise SystemExit('the disk is full')"]

    with pytest.raises(InfraError, match=r"(?s)Redis exited.*output\.log.*the disk is full"):
        Broken(Deployment.create(tmp_path, Ports.free()), detached=False).start()


def test_down_and_env_leave_an_unused_folder_alone(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    folder = tmp_path / "unused"
    assert main(["down", "--folder", str(folder)]) == 0
    assert main(["env", "--folder", str(folder)]) == 1
    assert "python -m infra up" in capsys.readouterr().err
    assert not folder.exists()
