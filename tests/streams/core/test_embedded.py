"""One folder under crashes, several processes and a change of encoder."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from nucleate import Memory, NucleateError, Settings
from nucleate.streams.core.processor import Processor
from tests.commands import eventually, nucleate, nucleate_json
from tests.logs import chat, mixed_log, write_log

IN_SMALL_BATCHES = """
from unittest.mock import patch
import nucleate.memory
from nucleate.cli.main import main
with patch("nucleate.streams.core.log.BATCH_EVENTS", 20):
    input("ready")
    main()
"""


def start_together(*commands):
    """Start each command in a process that commits every 20 events, so that a short log takes many turns."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    started = [
        subprocess.Popen([sys.executable, "-c", IN_SMALL_BATCHES, *each], **pipes) for each in commands
    ]
    for process in started:
        assert process.stdout.read(5) == b"ready"
    for process in started:
        process.stdin.write(b"\n")
        process.stdin.flush()
    return started


def test_an_ingest_that_is_killed_and_run_again_loses_nothing(tmp_path, memory):
    log = mixed_log("ada", 600)
    command = ("ingest", write_log(tmp_path / "log.jsonl", log), "--data", tmp_path / "killed")
    with Memory(tmp_path / "killed") as killed:
        with start_together(command)[0] as ingest:
            eventually(killed.spaces)
            ingest.kill()
        stored = killed.spaces()[0].position
        assert 0 < stored < len(log)
        tally = nucleate_json(*command)
        assert (tally["repeated"], tally["accepted"]) == (stored, len(log) - stored)
        assert memory.publish(log).signals == killed.signals("ada")
        assert memory.export("ada") == killed.export("ada")


def test_two_processes_on_one_folder_lose_nothing(tmp_path):
    logs = [
        [each | {"id": f"{seed}/{each['id']}"} for each in mixed_log("ada", 300, seed)] for seed in (1, 2)
    ]
    files = [write_log(tmp_path / f"{number}.jsonl", log) for number, log in enumerate(logs)]
    for ingest in start_together(*(("ingest", file, "--data", tmp_path) for file in files)):
        ingest.communicate()
        assert ingest.returncode == 0
    with Memory(tmp_path) as memory:
        graph, (stats,) = memory.export("ada"), memory.spaces()
        assert stats.position == 600
        assert [signal.seq for signal in memory.signals("ada")] == list(range(1, stats.signals + 1))
        memory.rebuild("ada")
        assert memory.export("ada") == graph


def test_two_handles_that_take_turns_fold_as_one(tmp_path, memory):
    log = mixed_log("ada", 100)
    memory.publish(log)
    with Memory(tmp_path) as one, Memory(tmp_path) as other:
        for number, event in enumerate(log):
            (one, other)[number % 2].publish(event)
        assert one.export("ada") == memory.export("ada")
        assert one.context("ada") == other.context("ada") == memory.context("ada")


def test_threads_may_share_a_memory(memory):
    with ThreadPoolExecutor(8) as pool:
        receipts = list(
            pool.map(memory.publish, [chat("ada", f"note {n}", id=str(n % 50)) for n in range(50)])
        )
    assert sum(len(receipt.accepted) for receipt in receipts) == memory.spaces()[0].events == 50


@pytest.mark.parametrize("slices", [0, 1, 2])
def test_a_rebuild_that_is_cut_short_is_finished_by_the_next_reader(tmp_path, monkeypatch, slices):
    refold, left = Processor.refold, iter(range(slices))
    with Memory(tmp_path) as memory, monkeypatch.context() as patch:
        patch.setattr("nucleate.streams.core.processor.REFOLD_EVENTS", 100)
        memory.publish(mixed_log("ada", 250))
        graph = memory.export("ada")
        patch.setattr(Processor, "refold", lambda *call, **how: (next(left), refold(*call, **how))[1])
        with pytest.raises(StopIteration):
            memory.rebuild("ada")
        assert memory.spaces()[0].refolding
    with Memory(tmp_path) as memory:
        assert memory.export("ada") == graph


def test_another_encoder_is_refused_until_a_rebuild(tmp_path):
    log, lexical = mixed_log("ada"), Settings(encoder="lexical")
    with Memory(tmp_path / "changed") as memory:
        memory.publish(log)
    with pytest.raises(NucleateError, match="NUCLEATE_ENCODER=lexical nucleate rebuild"):
        Memory(tmp_path / "changed", settings=lexical)
    nucleate("rebuild", "--data", tmp_path / "changed", env={"NUCLEATE_ENCODER": "lexical"})
    with Memory(tmp_path / "changed") as changed, Memory(tmp_path / "fresh", settings=lexical) as fresh:
        fresh.publish(log)
        assert changed.export("ada") == fresh.export("ada")
