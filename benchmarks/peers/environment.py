"""The Python environment that holds the peers."""

import subprocess
import sys
from hashlib import sha256
from pathlib import Path

from infra.commands import announce, run
from infra.files import cache_folder, locked

ROOT = Path(__file__).parents[2]
REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def peers_python() -> Path:
    """Its interpreter, which is the same build as this one. The first call installs the peers."""
    digest = sha256(REQUIREMENTS.read_bytes() + f"{sys.base_prefix} {sys.version}".encode()).hexdigest()
    folder = cache_folder() / f"peers-{digest[:12]}"
    python, whole = folder / "bin/python", folder / "whole"
    with locked(cache_folder() / "peers.lock"):
        if not whole.exists():
            announce(f"Installing mem0 and Graphiti into {folder}")
            uv = subprocess.check_output(["sh", ROOT / "infra/find-uv.sh"], text=True).strip()
            run("make the peers' environment", [uv, "venv", "--clear", "--python", sys.executable, folder])
            # From the root, so that the project's `exclude-newer` fixes the versions of what they import.
            install = [uv, "pip", "install", "--compile-bytecode", "--python", str(python)]
            run("install the peers", [*install, "--requirements", REQUIREMENTS], cwd=ROOT)
            whole.touch()
    return python
