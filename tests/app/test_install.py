"""What a user installs holds all that the product needs."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[2]
PACKAGES = ("app", "schemas", "language", "graph", "streams")


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONPATH")}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def uv():
    return run("sh", "infra/find-uv.sh", cwd=ROOT).strip()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The working tree as a repository of its own, so that what is not yet committed is tested too."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for step in (("init",), ("add", "."), (*identity, "commit", "-m", "Test")):
        run("git", *step, cwd=folder)
    return folder


def demo_from(source, uv, folder):
    run(uv, "venv", "venv", cwd=folder)
    run(uv, "pip", "install", "--python", "venv", source, cwd=folder)
    return run(folder / "venv/bin/nucleate", "demo", cwd=folder)


def test_the_wheel_has_every_file_and_runs_the_demo(uv, checkout, tmp_path):
    run(uv, "build", "--wheel", "--out-dir", tmp_path, cwd=checkout)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    tracked = run("git", "ls-files", *PACKAGES, cwd=checkout).split()
    assert packed == {f"nucleate/{name.removeprefix('app/')}" for name in tracked}
    assert "intent.crystallized" in demo_from(wheel, uv, tmp_path)


def test_an_install_from_git_runs_the_demo(uv, checkout, tmp_path):
    assert "intent.crystallized" in demo_from(f"git+{checkout.as_uri()}", uv, tmp_path)
