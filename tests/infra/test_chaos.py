"""A short schedule, and proof that its checks can fail. `make chaos` adds the deaths of Kafka and Neo4j."""

import pytest

from infra.chaos.cluster import Plan
from infra.chaos.schedule import run
from tests.streams.kafka.rig import wipe

SHORT = ["poison", "cut-commit", "cut-commit-answer", "freeze-in-commit", "flush-redis", "kill-in-refold"]


@pytest.fixture
def failures(servers, tmp_path):
    def after(faults, **options):
        wipe(servers)
        plan = Plan(seed=1, failover_seconds=2, timeout_seconds=60, **options)
        return run(servers, plan, faults, tmp_path, print).failures

    return after


def test_a_short_schedule_loses_and_doubles_nothing(failures):
    assert failures(SHORT) == []


def test_without_the_fence_a_late_commit_spoils_the_store(failures):
    assert any(
        each.startswith(("graph:", "events:")) for each in failures(["freeze-in-commit"], without="fence")
    )


def test_without_the_relays_position_a_lost_answer_leaves_a_gap(failures):
    assert any("gap in seq" in each for each in failures(["cut-commit-answer"], without="relay", workers=1))
