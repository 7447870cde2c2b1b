"""Running the `nucleate` command as a user does."""

import json
import os
import subprocess
import sys
import time

NUCLEATE = [sys.executable, "-m", "nucleate"]


def nucleate(*arguments, env=None, stdin=b"", status=0):
    done = subprocess.run(
        [*NUCLEATE, *map(str, arguments)], env=os.environ | (env or {}), input=stdin, capture_output=True
    )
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
