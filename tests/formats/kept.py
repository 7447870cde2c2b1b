"""The files of each stored format, and what the release that wrote them read from them."""

import gzip
import json
from functools import cached_property
from pathlib import Path

from pydantic_core import to_jsonable_python

from nucleate.settings import Webhook
from tests.formats.life import SPACE

ENCRYPTION_KEY = "only for these tests"
READ_KEY, REVOKED_KEY = "nk_only-for-these-tests", "nk_revoked-in-these-tests"
WEBHOOK = Webhook(url="http://localhost/never-called", secret="only for these tests")


class Kept:
    """The files of one format."""

    def __init__(self, version):
        self.version, self.folder = version, Path(__file__).parent / str(version)

    def read(self, name):
        return gzip.decompress((self.folder / f"{name}.gz").read_bytes())

    def write(self, name, content):
        self.folder.mkdir(exist_ok=True)
        (self.folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))

    def copy(self, name, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.read(name))
        return path

    @cached_property
    def recorded(self):
        return json.loads(self.read("recorded.json"))


def derived(memory):
    """What the log decides. A restore folds it again, so this depends on the rules."""
    reads = {"export": memory.export, "history": memory.history, "configuration": memory.configure}
    return to_jsonable_python({name: each(SPACE) for name, each in reads.items()})


def beside_the_log(memory):
    """What only a store or a backup has. A reject's id and origin differ between the modes."""
    rejects = [each.model_dump(exclude={"id", "origin"}) for each in memory.rejects(SPACE)]
    return to_jsonable_python({"signals": memory.signals(SPACE), "rejects": rejects, "usage": memory.usage()})
