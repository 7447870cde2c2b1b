"""The files that the first release wrote, and what it read from them."""

import gzip
import json
from pathlib import Path

from pydantic_core import to_jsonable_python

from nucleate.settings import Webhook
from tests.formats.life import SPACE

FOLDER = Path(__file__).parent / "1"
ENCRYPTION_KEY = "only for these tests"
READ_KEY, REVOKED_KEY = "nk_only-for-these-tests", "nk_revoked-in-these-tests"
WEBHOOK = Webhook(url="http://localhost/never-called", secret="only for these tests")


def read(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def write(name, content):
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


def copy(name, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(read(name))
    return path


def recorded():
    return json.loads(read("recorded.json"))


def derived(memory):
    """What the log decides. A restore folds it again, so this depends on the rules."""
    reads = {"export": memory.export, "history": memory.history, "configuration": memory.configure}
    return to_jsonable_python({name: each(SPACE) for name, each in reads.items()})


def beside_the_log(memory):
    """What only a store or a backup has. A reject's id and origin differ between the modes."""
    rejects = [each.model_dump(exclude={"id", "origin"}) for each in memory.rejects(SPACE)]
    return to_jsonable_python({"signals": memory.signals(SPACE), "rejects": rejects, "usage": memory.usage()})
