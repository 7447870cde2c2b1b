import struct
import subprocess
import sys
from base64 import b64decode

import httpx
import pytest

from benchmarks.figures import Figure, rows
from benchmarks.peers.answers import DIMENSIONS
from benchmarks.peers.environment import ROOT
from benchmarks.peers.processes import stub

A_PEER = """
import logging, sys
from benchmarks.peers.runner import serve

class Store:
    def empty(self): pass
    def close(self): pass
    def add(self, space, events): "complains" in sys.argv and logging.warning("skipped a step")
    def missing(self, events): return int("loses" in sys.argv)
    def search(self, space, question): return [] if "blind" in sys.argv else [question]

serve(Store)
"""


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("none", ""), ("loses", "lacks 1 of"), ("blind", "found nothing"), ("complains", "skipped a step")],
)
def test_a_peer_that_skips_work_gets_no_timing(fault, reason):
    request = '["ingest", [{"space": "home", "text": "the ladder is back"}], 1]\n'
    command = [sys.executable, "-c", A_PEER, fault]
    peer = subprocess.run(command, cwd=ROOT, input=request, capture_output=True, text=True)
    assert reason in peer.stderr
    assert bool(peer.stdout) == (fault == "none")


def test_the_stub_gives_one_vector_in_both_encodings_and_refuses_an_unknown_prompt():
    with stub() as address, httpx.Client(base_url=address, trust_env=False) as client:
        plain, packed = (
            client.post("embeddings", json={"input": "the ladder", "encoding_format": form}).json()["data"][0]
            for form in ("float", "base64")
        )
        chat = {"response_format": {"type": "json_object"}, "messages": [{"content": "a reworded prompt"}]}
        assert client.post("chat/completions", json=chat).status_code == 400
    unpacked = struct.unpack(f"<{DIMENSIONS}f", b64decode(packed["embedding"]))
    assert plain["embedding"] == pytest.approx(unpacked)


def test_a_measure_is_named_once_and_has_a_ratio_to_each_baseline():
    figures = [
        Figure("ingest", "events/s", 1000, 40, "slow"),
        Figure("ingest", "events/s", 1000, 8000, "fast"),
    ]
    assert list(rows(figures)) == [
        "| ingest | 1,000 events/s | 40 (slow) | 25 |",
        "| | | 8,000 (fast) | 1/8 |",
    ]
