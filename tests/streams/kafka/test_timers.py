import json

from tests.commands import eventually
from tests.graph.intents.test_nudges import soon

TIMERS = {"NUCLEATE_TIMERS": "true"}


def nudged(rig):
    return sorted(each.key for each in rig.records("intents") if json.loads(each.value)["nudge"])


def test_a_nudge_comes_with_no_new_event_and_after_an_outage_never_twice(rig):
    worker = rig.start_worker(env=TIMERS)
    with rig.memory() as memory:
        soon(memory, "on time")
        eventually(lambda: nudged(rig))
        soon(memory, "late")
        worker.terminate()
        worker.wait()
        rig.start_worker(env=TIMERS)
        eventually(lambda: len(nudged(rig)) > 1)
        memory.advance("late")
        assert nudged(rig) == [b"late", b"on time"]
        assert memory.spaces()[1].position == 3  # the message, the snooze and one tick
    assert rig.records("rejects") == []
