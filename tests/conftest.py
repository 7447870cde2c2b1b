import os
import secrets
import time
from contextlib import closing
from functools import cache
from types import SimpleNamespace

import pytest

from nucleate import Memory, Settings, wiring
from nucleate.graph.core import pipeline
from nucleate.language.embedding.model import load_encoder
from nucleate.streams.enrich import consumer, model
from tests.model_endpoint import Endpoint
from tests.readers import ScriptedReader
from tests.story import Story
from tests.streams.kafka.rig import Rig

pytest_plugins = ["tests.servers"]

KEPT_SETTINGS = {"NUCLEATE_TEST_SERVERS", "NUCLEATE_DOCKER", "NUCLEATE_CACHE", "NUCLEATE_MODEL"}


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """Keep the developer's cluster, data folder, time zone and nucleate.toml out of reach."""
    home = tmp_path_factory.mktemp("home")
    (home / "nucleate.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in set(os.environ) - KEPT_SETTINGS:
            if name.startswith("NUCLEATE_"):
                patch.delenv(name)
        patch.setenv("NUCLEATE_CONFIG", str(home / "nucleate.toml"))
        patch.setenv("NUCLEATE_DATA", str(home / "data"))
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Cluster tests wipe one Neo4j, so they run in turn. The others run beside them, a file at a time."""
    for item in items:
        if "servers" in item.fixturenames:
            item.add_marker("cluster")
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        group = (
            "cluster" if item.get_closest_marker("cluster") else f"{item.path.parent.name}.{item.path.stem}"
        )
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _one_model():
    """Load the model once, and not for each `Memory`. That takes longer than most tests do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wiring, "load_encoder", cache(load_encoder))
        yield


@pytest.fixture(scope="session")
def encoder(_own_settings, _one_model):
    return wiring.load_encoder("minilm", cache=Settings().cache, model=Settings().model)


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "memory") as opened:
        yield opened


@pytest.fixture
def machine_in(monkeypatch):
    """Set the zone that a memory or a command finds on the machine, from when it is opened."""
    return lambda zone: monkeypatch.setenv("TZ", zone)


@pytest.fixture
def story(memory):
    return Story(memory)


@pytest.fixture
def space():
    return f"space-{secrets.token_hex(4)}"


@pytest.fixture
def rig(servers, tmp_path):
    """An empty cluster with no worker yet. It wipes Neo4j, so a module has this or `shared_rig`."""
    with closing(Rig(servers, tmp_path)) as fresh:
        yield fresh


@pytest.fixture(scope="module")
def shared_rig(servers, tmp_path_factory):
    """A cluster with one worker, for all the tests of a module."""
    with closing(Rig(servers, tmp_path_factory.mktemp("rig"))) as shared:
        shared.start_worker()
        yield shared


@pytest.fixture(params=["embedded", pytest.param("cluster", marks=pytest.mark.cluster)])
def mode(request, tmp_path):
    """The variables that select each mode in turn."""
    if request.param == "embedded":
        return {"NUCLEATE_DATA": str(tmp_path / "data")}
    return request.getfixturevalue("shared_rig").env


@pytest.fixture
def either(mode, monkeypatch):
    """A memory in each mode in turn. Use it with `space`."""
    for name, value in mode.items():
        monkeypatch.setenv(name, value)
    with Memory() as opened:
        yield opened


@pytest.fixture
def add_rule(monkeypatch):
    """Add a rule to the end of the fold for one test."""

    def add(apply, event):
        monkeypatch.setattr(pipeline, "RULES", (*pipeline.RULES, (apply, (event,))))
        pipeline.rules_for.cache_clear()

    yield add
    pipeline.rules_for.cache_clear()


@pytest.fixture
def reader(monkeypatch):
    """Stands in for the packaged reader in this process, and notes what it is given."""
    scripted = ScriptedReader()
    monkeypatch.setattr(
        "nucleate.streams.core.reading.read_messages", lambda texts: list(map(scripted, texts))
    )
    return scripted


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
    for module in (consumer, model):
        monkeypatch.setattr(module, "time", still)
    return still
