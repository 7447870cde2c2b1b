import json
from datetime import UTC, datetime
from threading import Event, Thread

import httpx
import icalendar
import jsonschema
import pytest

from nucleate.graph.store.errors import StoreUnavailableError
from nucleate.graph.store.sqlite import SqliteStore
from nucleate.http import app, health
from nucleate.queries.search import SearchService
from nucleate.streams.core.embedded import EmbeddedLog
from tests.app.http.serving import events_in, said, serving
from tests.story import Story


def test_context_is_sent_again_only_once_it_has_changed(site, space):
    def read(tag=""):
        return site.http.get("/v1/context", params={"space": space}, headers={"If-None-Match": tag})

    site.client.publish(said(space, id="e1"))
    tag = read().headers["etag"]
    assert (read(f"W/{tag}").status_code, read(tag).content) == (304, b"")
    with site.memory() as elsewhere:
        elsewhere.forget(space, "e1")
    assert read(tag).status_code == 200
    assert "kettle" not in read().text


@pytest.mark.parametrize("read", ["intents?", "signals?", "browse?kind=events&"])
def test_pages_add_up_to_the_whole(site, space, read):
    site.client.publish(
        said(space, f"I need to {task}") for task in ("call the bank", "buy milk", "fix the gate")
    )
    whole = site.http.get(f"/v1/{read}space={space}").json()
    first = site.http.get(f"/v1/{read}space={space}&limit=2")
    second = site.http.get(first.url.join(first.links["next"]["url"]))
    assert (len(first.json()), first.json() + second.json()) == (2, whole)
    assert "next" not in second.links


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("intents", None, 422, "space"),
        ("intents?space=a&status=late", None, 422, "status"),
        ("intents?space=a&stauts=all", None, 422, "stauts"),
        ("agenda?space=a&start=2025-01-01&end=soon", None, 422, "end"),
        ("recall?space=a", '{"query": "x", "k": 99999}', 422, "k"),
        ("feedback?space=a", '{"intent": "i-1"}', 422, "verdict"),
        ("pin?space=a", r'{"text": "\ud800"}', 400, "body"),
        ("publish", "[" * 5000, 400, "body"),
        (
            "publish",
            '[{"type": "tick", "space": "a"}, {"type": "chat", "space": "a"}]',
            422,
            "events[1].text",
        ),
        ("publish", json.dumps(said("a", "x" * 600_000)), 413, "events[0]"),
        ("publish", " " * 1_100_000, 413, "body"),
        ("publish", (b" " * 100_000 for _ in range(11)), 413, "body"),
        ("restore?space=a", "/etc/hostname", 409, None),
        ("publish", None, 405, None),
        ("nothing", None, 404, None),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else None,
)
def test_a_problem_names_its_field(site, path, body, status, field):
    answer = site.http.request("POST" if body else "GET", f"/v1/{path}", content=body)
    assert answer.headers["content-type"] == "application/problem+json"
    assert (answer.status_code, answer.json()["status"], answer.json().get("field")) == (
        status,
        status,
        field,
    )
    assert site.client.context("a").position == 0


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Origin": "https://app.example"}, 200),
        ({"Host": "rebound.example"}, 421),
        ({"Host": "localhost.rebound.example"}, 421),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_sites_pages_are_turned_away(site, headers, status):
    assert site.http.get("/v1/key", headers=headers).status_code == status
    assert (site.http.post("/mcp?space=a", headers=headers).status_code == status) == (status != 200)


def test_a_store_that_is_down_is_a_503_with_a_time_to_come_back(site, space, monkeypatch):
    def down(*_):
        raise StoreUnavailableError("The disk is away.")

    assert site.http.get("/readyz").json() == {"sqlite": "up"}
    monkeypatch.setattr(health, "FRESH_SECONDS", 0)
    monkeypatch.setattr(SqliteStore, "metas", down)
    monkeypatch.setattr(SqliteStore, "fact", down)
    for path in (f"/v1/context?space={space}", f"/v1/stream?space={space}", "/readyz"):
        answer = site.http.get(path)
        assert (answer.status_code, answer.headers["retry-after"]) == (503, "2")
    assert site.http.get("/healthz").status_code == 200


@pytest.mark.parametrize(("owner", "slow"), [(EmbeddedLog, "append"), (SearchService, "recall")])
def test_a_slow_call_holds_up_neither_context_nor_streams(site, space, monkeypatch, owner, slow):
    site.client.publish(said(space))
    entered, released, real = Event(), Event(), getattr(owner, slow)
    monkeypatch.setattr(
        owner, slow, lambda *args, **kwargs: (entered.set(), released.wait(30), real(*args, **kwargs))[-1]
    )
    calls = {
        "append": lambda: site.client.pin(space, "Hello"),
        "recall": lambda: site.client.recall(space, "x"),
    }
    caller = Thread(target=calls[slow])
    caller.start()
    assert entered.wait(30)
    assert site.client.context(space).immediate
    assert site.client.intents(space)
    with site.http.stream("GET", "/v1/stream", params={"space": space, "after": 0}) as stream:
        assert any(event["event"] == "signal" for event in events_in(stream))
    assert caller.is_alive()
    released.set()
    caller.join()


def test_dated_intents_are_a_calendar(site, space):
    story = Story(site.client, space)
    story.says("mon 09:00", "I need to return the ladder by wednesday")
    story.says("mon 10:00", "remind me at 9 tomorrow to water the beans")
    story.says("mon 11:00", "I need to descale the kettle")
    title = "Ladder; back,\r\nEND:VEVENT"
    site.client.feedback(space, story.intents()[1].id, "modify", title=title)
    feed = icalendar.Calendar.from_ical(site.http.get("/v1/calendar.ics", params={"space": space}).content)
    assert [(entry["summary"], entry.start) for entry in feed.events] == [
        ("Water the beans", datetime(2025, 6, 3, 8, tzinfo=UTC)),
        ("Ladder; back, END:VEVENT", story.day("wed")),
    ]


def test_the_asyncapi_document_describes_what_goes_in_and_out(site, space):
    document = site.http.get("/v1/asyncapi.json").json()
    (signal,) = site.http.post("/v1/publish", json=said(space)).json()["signals"]

    def fits(channel, record):
        (message,) = document["channels"][channel]["messages"]
        payload = document["components"]["messages"][message]["payload"]
        return jsonschema.Draft202012Validator(document | payload).is_valid(record)

    assert document["channels"]["intents"]["address"] == "nucleate.intents"
    assert [fits("events", said(space)), fits("intents", signal), fits("events", signal)] == [
        True,
        True,
        False,
    ]


def test_pages_are_served_beside_the_api_and_a_caller_is_held_to_its_rate(tmp_path, monkeypatch):
    (tmp_path / "web").mkdir()
    (tmp_path / "web/index.html").write_text("<h1>Hello</h1>")
    monkeypatch.setattr(app, "WEB", tmp_path / "web")
    with serving(data=tmp_path, rate_limit=2) as site:
        assert "default-src 'self'" in site.http.get("/").headers["content-security-policy"]
        assert site.http.get("/%2e%2e/nucleate.sqlite").status_code == 404
        answers = (site.http.get("/v1/key") for _ in range(1000))
        refusal = next(each for each in answers if each.status_code == httpx.codes.TOO_MANY_REQUESTS)
        assert refusal.headers["retry-after"] == "1"
        assert site.client.spaces() == []
