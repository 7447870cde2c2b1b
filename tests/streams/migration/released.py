"""The files in release/, which the first release wrote, and the intents that it had in them."""

import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

from nucleate import Memory, Settings, wiring

FOLDER = Path(__file__).parent / "release"
KEY = "only for these tests"
ENDED = datetime(2025, 7, 22, 19, tzinfo=UTC)
"""When Ada wrote her last message."""


def content(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def copy(name, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content(name))
    return path


def settings_for(folder, name="plain"):
    copy(f"{name}.sqlite", folder / wiring.STORE_FILE)
    return Settings(data=folder, encryption_key=KEY if name == "encrypted" else None)


def opened(folder, name="plain"):
    return Memory(settings=settings_for(folder, name))


def _by_first_evidence(intents):
    return {each["evidence"][0]: each for each in intents}


def intents(memory, space="ada"):
    """By the id of the message that each came from."""
    return _by_first_evidence(each.model_dump(mode="json") for each in memory.intents(space, status="all"))


def _masked(text):
    return text.replace(b"hunter2x9", b"***")


INTENTS = _by_first_evidence(json.loads(_masked(content("intents.json"))))
"""What the release listed, but for the password, which it did not mask."""
