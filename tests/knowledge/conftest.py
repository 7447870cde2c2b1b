import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from nucleate.streams.enriching import consumer, ledger, model
from tests.knowledge.endpoint import Endpoint
from tests.story import Story


@pytest.fixture
def endpoint():
    with closing(Endpoint()) as mock:
        yield mock


@pytest.fixture
def told(endpoint, tmp_path):
    """A story, told to a memory that has the mock as its model."""
    with endpoint.memory(tmp_path / "memory") as memory:
        yield Story(memory)


@pytest.fixture
def clock(monkeypatch):
    """The time that budgets and pauses go by. It stands still until `now` is changed."""
    still = SimpleNamespace(now=time.time())
    still.time = lambda: still.now
    for module in (consumer, ledger, model):
        monkeypatch.setattr(module, "time", still)
    return still
