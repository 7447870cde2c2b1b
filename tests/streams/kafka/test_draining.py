import asyncio

import pytest

from nucleate.streams.kafka import worker


@pytest.mark.parametrize(("finishes", "warnings"), [(True, 0), (False, 1)])
def test_a_worker_says_when_it_stops_with_work_left(monkeypatch, caplog, finishes, warnings):
    stop = asyncio.Event()

    async def work():
        stop.set()
        while not (finishes and stopping._inbox.closed):  # noqa: ASYNC110
            await asyncio.sleep(0)

    async def assemble(stack):
        return [work()]

    stopping = worker.Worker(config=None)
    monkeypatch.setattr(stopping, "_assemble", assemble)
    monkeypatch.setattr(worker, "DRAIN_SECONDS", 60 if finishes else 0.01)
    asyncio.run(stopping.run(stop))
    assert caplog.text.count("Out of time to drain") == warnings
