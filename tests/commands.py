"""Running the `nucleate` command as a user does."""

import json
import os
import subprocess
import sys
import time

from tests.forking import run_forked

NUCLEATE = [sys.executable, "-m", "nucleate"]
READ_AT_START = ("PYTHON", "LC_", "LANG", "HF_")
"""Variables that only a new interpreter heeds."""


def nucleate(*arguments, env=None, stdin=b"", status=0):
    arguments, variables = list(map(str, arguments)), os.environ | (env or {})
    if any(name.startswith(READ_AT_START) for name in env or ()):
        done = subprocess.run([*NUCLEATE, *arguments], env=variables, input=stdin, capture_output=True)
    else:
        done = run_forked(["-m", "nucleate", *arguments], variables, stdin)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stderr[-2000:]
    assert "Traceback" not in done.stderr
    return done


def nucleate_json(*arguments, **options):
    return json.loads(nucleate(*arguments, "--json", **options).stdout)


def spawn(*arguments, env=None, **options):
    return subprocess.Popen([*NUCLEATE, *map(str, arguments)], env=os.environ | (env or {}), **options)


def eventually(look, seconds=60):
    """The first true thing that `look` returns."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.02)
    return found
