import asyncio
import json
from contextlib import aclosing
from itertools import islice

from nucleate import AsyncClient, Client
from nucleate.http import stream
from nucleate.service import feed
from tests.app.http.serving import events_in, overdue_reminder, said, serving
from tests.commands import eventually

TASKS = ("call the bank", "buy milk", "fix the gate", "book the vet", "renew my passport")


def errands(space, tasks=TASKS):
    return [said(space, f"I need to {task}") for task in tasks]


def test_a_reader_hears_of_signals_and_of_the_snapshot_whoever_writes(site, space):
    site.client.publish(errands(space, TASKS[:1]))
    with site.http.stream("GET", "/v1/stream", params={"space": space}) as answer, site.memory() as elsewhere:
        events = events_in(answer)
        assert next(events)["id"] == "1"
        elsewhere.publish([*errands("another", TASKS[2:]), *errands(space, TASKS[1:2])])
        signal, snapshot = islice(events, 2)
    assert (signal["id"], json.loads(signal["data"])["node"]["title"]) == ("2", "Buy milk")
    assert json.loads(snapshot["data"]) == {"space": space, "generation": 0, "position": 2}
    eventually(lambda: site.service.feed.subscribers == 0)


def test_a_reader_resumes_without_a_gap_and_is_told_of_one(site, space, monkeypatch):
    def resumed(seq, count):
        query, headers = {"space": space, "after": 0}, {"Last-Event-ID": str(seq)}
        with site.http.stream("GET", "/v1/stream", params=query, headers=headers) as answer:
            return [(event["event"], int(event["id"])) for event in islice(events_in(answer), 1, count + 1)]

    monkeypatch.setattr(feed, "PAGE_SIGNALS", 2)
    site.client.publish(errands(space))
    assert resumed(2, 3) == [("signal", 3), ("signal", 4), ("signal", 5)]
    last = site.client.erase(space).signals[-1].seq
    assert resumed(2, 2) == [("gap", last - 1), ("signal", last)]


def test_nothing_is_fetched_or_kept_for_a_reader_that_does_not_read(site, space, monkeypatch):
    pages, real = [], feed.SignalFeed.page
    monkeypatch.setattr(feed, "PAGE_SIGNALS", 1)
    monkeypatch.setattr(
        feed.SignalFeed, "page", lambda self, *place: (pages.append(place[1]), real(self, *place))[1]
    )
    site.client.publish(errands(space))

    async def stalled():
        subscription = feed.Subscription(feed.SpaceVersion(5))
        messages = stream.stream(stream.Subscriber(site.service.feed, subscription, space, 0, lambda: True))
        await anext(messages)
        await anext(messages)
        return messages

    loop = site.server.servers[0].get_loop()
    slow = asyncio.run_coroutine_threadsafe(stalled(), loop).result()
    assert [signal.seq for signal in islice(site.client.follow(space, after=2), 3)] == [3, 4, 5]
    assert pages == [0, 2, 3, 4]
    asyncio.run_coroutine_threadsafe(asyncio.wait_for(slow.aclose(), 30), loop).result()


def test_the_async_client_follows_too(site, space):
    async def follow():
        async with AsyncClient(site.url) as client, aclosing(client.follow(space, after=0)) as signals:
            first = asyncio.ensure_future(anext(signals))
            receipt = await client.publish(errands(space, TASKS[:2]))
            assert [await first, await anext(signals)] == receipt.signals

    asyncio.run(follow())


def test_a_follower_outlasts_a_restart_and_the_timers_nudge_it(tmp_path):
    with serving(data=tmp_path) as site:
        client = Client(site.url)
        client.publish(errands("ada", TASKS[:1]))
        signals = client.follow("ada")
        client.publish(errands("ada", TASKS[1:2]))
        assert next(signals).seq == 2
    with site.memory() as meanwhile:
        meanwhile.publish(overdue_reminder("ada"))
    with serving(int(site.url.rpartition(":")[2]), data=tmp_path, timers=True), client:
        raised, nudge = islice(signals, 2)
    assert (raised.seq, nudge.seq, nudge.nudge.text) == (3, 4, "Reminder: Water the beans.")


def test_a_reader_that_leaves_in_the_middle_of_a_backlog_leaves_nothing_behind(site, space, caplog):
    site.client.publish(errands(space, [f"call caller{number} about it" for number in range(60)]))
    for _ in range(10):
        with site.http.stream("GET", "/v1/stream", params={"space": space, "after": 0}) as answer:
            assert next(events_in(answer))["retry"] == "1000"
    eventually(lambda: site.service.feed.subscribers == 0)
    assert [each.getMessage() for each in caplog.records if each.levelname == "ERROR"] == []
