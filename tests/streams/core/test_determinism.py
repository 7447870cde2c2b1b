"""The same log gives the same memory."""

import pytest

from nucleate import Memory, Settings
from nucleate.graph.concepts import tuning
from tests.commands import nucleate, nucleate_json
from tests.logs import mixed_log, write_log

LOG = mixed_log("ada", 300)


def seen(memory, space="ada"):
    return memory.export(space), memory.signals(space), memory.context(space)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("expected")) as memory:
        memory.publish(LOG)
        kinds = {signal.type for signal in memory.signals("ada")}
        assert {"concept.crystallized", "intent.crystallized", "intent.done"} <= kinds
        return seen(memory)


@pytest.mark.parametrize("size", [1, 7, len(LOG)])
def test_in_batches_of_any_size_and_in_either_mode(either, space, size, tmp_path):
    log = mixed_log(space, 300 if size > 1 else 120)
    signals = []
    for start in range(0, len(log), size):
        signals += either.publish(log[start : start + size]).signals
    with Memory(tmp_path / "at once") as at_once:
        assert at_once.publish(log).signals == signals
        assert seen(either, space) == seen(at_once, space)


@pytest.mark.parametrize("size", [1, 43])
def test_reopened_midway(tmp_path, expected, size):
    settings = Settings()
    for start in range(0, len(LOG), size):
        with Memory(tmp_path, settings=settings) as memory:
            memory.publish(LOG[start : start + size])
    with Memory(tmp_path) as memory:
        assert seen(memory) == expected


def test_reopened_while_clusters_are_being_evicted(tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "LIVE_CLUSTERS", 16)
    for start in range(0, len(LOG), 20):
        with Memory(tmp_path / "reopened") as memory:
            memory.publish(LOG[start : start + 20])
    with Memory(tmp_path / "reopened") as reopened, Memory(tmp_path / "at once") as at_once:
        at_once.publish(LOG)
        assert len(at_once.concepts("ada", status="all")) > 16
        assert seen(reopened) == seen(at_once)


def test_among_other_spaces_in_a_cache_too_small_for_them(tmp_path, expected):
    logs = [LOG, *(mixed_log(f"other {seed}", len(LOG), seed) for seed in range(5))]
    with Memory(tmp_path, settings=Settings(cache_mib=1)) as memory:
        for start in range(0, len(LOG), 25):
            memory.publish(event for log in logs for event in log[start : start + 25])
        assert seen(memory) == expected


@pytest.mark.parametrize(("seed", "zone"), [("1", "Pacific/Chatham"), ("2", "America/Los_Angeles")])
def test_under_any_hash_seed_and_host_zone(tmp_path, expected, seed, zone):
    """The log names the owner's zone, so the machine's is never needed."""
    env = {"PYTHONHASHSEED": seed, "TZ": zone, "NUCLEATE_DATA": str(tmp_path)}
    nucleate("ingest", write_log(tmp_path / "log.jsonl", LOG), env=env)
    assert nucleate_json("export", env=env) == expected[0]
    assert nucleate_json("context", env=env) == expected[2].model_dump(mode="json")
    with Memory(tmp_path) as memory:
        assert memory.signals("ada") == expected[1]


def test_a_rebuild_changes_nothing_and_repeats_no_signal(either, space):
    either.publish(mixed_log(space, 1050))
    graph, signals, context = seen(either, space)
    (refolded,) = either.rebuild(space).signals
    assert (refolded.type, refolded.seq) == ("space.refolded", len(signals) + 1)
    assert either.export(space) == graph
    assert either.signals(space) == [*signals, refolded]
    assert either.context(space).to_prompt() == context.to_prompt()
    assert either.context(space).generation == 1
