"""The Python environments that hold the peers."""

import subprocess
import sys
from hashlib import sha256
from pathlib import Path

from infra.commands import announce, run
from infra.files import cache_folder, locked

ROOT = Path(__file__).parents[2]
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
RELEASE = "64ddf8e"


def peers_python() -> Path:
    """Its interpreter, which is the same build as this one. The first call installs the peers."""
    return _python_with(
        "mem0 and Graphiti", REQUIREMENTS.read_text("utf-8"), ["--requirements", str(REQUIREMENTS)]
    )


def release_python() -> Path:
    """The same for the first release of Nucleate, which is taken from this clone's history."""
    return _python_with("the first release", RELEASE, [f"git+{ROOT.as_uri()}@{RELEASE}"])


def _python_with(what: str, version: str, packages: list[str]) -> Path:
    digest = sha256(f"{version}{sys.base_prefix} {sys.version}".encode()).hexdigest()
    folder = cache_folder() / f"peers-{digest[:12]}"
    python, whole = folder / "bin/python", folder / "whole"
    with locked(cache_folder() / "peers.lock"):
        if not whole.exists():
            announce(f"Installing {what} into {folder}")
            uv = subprocess.check_output(["sh", ROOT / "infra/find-uv.sh"], text=True).strip()
            run("make the peers' environment", [uv, "venv", "--clear", "--python", sys.executable, folder])
            # From the root, so that the project's `exclude-newer` fixes the versions of what they import.
            install = [uv, "pip", "install", "--compile-bytecode", "--python", str(python)]
            run(f"install {what}", [*install, *packages], cwd=ROOT)
            whole.touch()
    return python
