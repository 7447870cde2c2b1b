"""One suite for `Memory`, `Client` and `AsyncClient`."""

import asyncio
import inspect
import subprocess
import sys
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from nucleate import AsyncClient, Client, Memory, NucleateError, ServerError
from nucleate.cli.main import app
from nucleate.http.documents import openapi
from nucleate.http.guard import Guard
from nucleate.http.problems import try_later
from nucleate.operations import OPERATIONS
from nucleate.schemas import Chat, Entity
from nucleate.service.keys import OWNER
from tests.app.http.serving import said
from tests.story import Story

PUBLIC = {name for name in dir(Memory) if not name.startswith("_")} - {"close"}
BY_THE_CLOCK = {"vitals", "pipeline"}


class Awaited:
    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def __getattr__(self, name):
        return lambda *args, **kwargs: self._runner.run(getattr(self._client, name)(*args, **kwargs))


@pytest.fixture(scope="module")
def doors(site):
    with site.memory() as memory, asyncio.Runner() as runner:
        awaited = Awaited(AsyncClient(site.url), runner)
        yield {"memory": memory, "client": site.client, "async": awaited}
        awaited.close()


@pytest.fixture(params=["memory", "client", "async"])
def door(request, doors):
    return doors[request.param]


def test_every_method_of_memory_has_a_route_and_is_on_both_clients(site):
    paths = openapi(site.server.app)["paths"]
    assert {name for name in PUBLIC if f"/v1/{name}" not in paths} == set(), "mark it with @Operation"
    for client in (site.client, AsyncClient(site.url)):
        for name in PUBLIC:
            own = list(inspect.signature(getattr(Memory, name)).parameters.values())[1:]
            assert list(inspect.signature(getattr(client, name)).parameters.values()) == own


def test_every_read_gives_what_memory_gives(doors, space):
    today = datetime.now(UTC).date()
    story = Story(doors["client"], space, monday=today - timedelta(days=today.weekday() + 7))
    for day in ("mon", "tue", "wed"):
        story.says(f"{day} 09:00", f"My sister Priya and I planted tomatoes in the garden on {day}")
    story.says("wed 10:00", "I live in Leeds. I need to return the ladder")
    story.books("wed 11:00", "Dentist", "thu 14:00")
    story.memory.decide(space, "Use cedar for the beds", topic="beds")
    story.memory.constrain(space, "Spend no more than £200 on the beds", topic="beds")
    story.memory.publish(said(space, "another text", id="e1"))
    arguments = {
        "agenda": [story.day("mon"), story.time("sun 12:00")],
        "browse": ["entities"],
        "node": ["Priya"],
        "check": ["Buy cedar beds for £300"],
    } | {name: ["beds"] for name in ("narrative", "depth")}
    arguments |= {name: ["tomatoes"] for name in ("recall", "adjacent", "prompt", "ask")}
    for each in (each for each in OPERATIONS if each.kind != "write"):
        given = [space, *arguments.get(each.name, [])] if "space" in each.signature.parameters else []
        memory, *remote = (getattr(door, each.name)(*given) for door in doors.values())
        assert {type(answer) for answer in remote} == {type(memory)}, each.name
        assert each.name in BY_THE_CLOCK or remote == [memory, memory], each.name
        assert memory or each.name in ("adjacent", "usage"), each.name
    assert isinstance(story.memory.node(space, "Priya"), Entity)
    hits = [
        door.recall(space, "garden", only=iter(["events"]), since=story.day("tue")) for door in doors.values()
    ]
    assert hits[0] == hits[1] == hits[2]
    assert "e1" not in [hit.id for hit in hits[0]]


def test_an_intent_is_seen_through(door, space):
    story, day = Story(door, space), datetime.now(UTC).date() + timedelta(days=3)
    door.publish(said(space, "I need to return the ladder", timezone="UTC"))
    intent = story.intent()
    door.feedback(space, intent.id, "modify", due=day, priority="high")
    assert (story.intent().due.date(), story.intent().all_day) == (day, True)
    assert door.advance(space, datetime.combine(day, time(12), UTC)).signals[-1].nudge.reason == "due"
    door.start(space, intent.id, agent="one")
    assert door.start(space, intent.id, agent="two").rejected[0].code == "inapplicable"
    door.report(space, intent.id, succeeded=True, agent="one")
    assert story.intent().status == "done"
    assert [signal.seq for signal in door.signals(space, after=1, limit=2)] == [2, 3]


def test_what_is_put_on_record_is_read_back(door, space):
    door.pin(space, "Allergic to nuts")
    door.state(space, "has a cold", days=3)
    door.weigh(space, "Which wood", ("cedar", "oak"), topic="beds")
    door.correct(space, "I live in York")
    assert len(door.context(space).standing) >= 2
    door.unpin(space, door.browse(space, "pins")[0].id)
    assert "nuts" not in " ".join(item.text for item in door.context(space).standing)
    assert door.handover(space, "beds").open[0].poles == ["cedar", "oak"]
    assert [fact.object for fact in door.facts(space)] == ["York"]


def test_a_repeat_a_conflict_and_a_bad_event(door, space):
    first = Chat(space=space, id="e1", text="Hello there")
    assert door.send([first, said(space, "And hello", id="e2")]) == ["e1", "e2"]
    assert door.publish(first).repeated == ["e1"]
    door.send(said(space, "Something else", id="e1"))
    assert [reject.code for reject in door.rejects(space, "e1")] == ["conflict"]
    assert door.rejects(space, "e2") == []
    with pytest.raises(ValueError, match=r"events\[1\]: 'text' is missing"):
        door.publish([said(space, id="e3"), {"type": "chat", "space": space}])
    with pytest.raises(ValueError, match="kind"):
        door.browse(space, "nothing")
    with pytest.raises(ValueError, match="space"):
        door.intents("")
    assert len(door.browse(space, "events")) == 2


@pytest.mark.parametrize("name", ["a/b", "..", " ", "%2F?x=1&y#z+", "ü 😀\u2028", "<img src=x>"])
def test_any_printable_string_names_a_space(site, name):
    site.client.publish(said(name))
    assert site.client.context(name).space == name
    assert next(site.client.follow(name, after=0)).space == name
    assert site.client.erase(name).accepted


def test_files_are_the_callers_own(door, doors, space, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("keen.toml").write_text("half_life_days = 3")
    assert door.configure(space, profile=Path("keen.toml")).profile.half_life_days == 3
    with pytest.raises(ValueError, match="no profile"):
        door.configure(space, profile=str(tmp_path / "keen.toml"))
    door.publish(said(space))
    door.save(space, "saved")
    with pytest.raises(NucleateError, match="not empty"):
        door.restore("saved")
    door.erase(space)
    with pytest.raises(NucleateError, match="no space"):
        door.save(space, "nothing")
    door.restore("saved")
    assert [intent.title for intent in door.intents(space)] == ["Descale the kettle"]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["keen.toml", "saved"]


def test_an_import_is_forgotten_by_a_name_that_the_server_does_not_resolve(site, space, tmp_path):
    (tmp_path / "link").symlink_to(file := tmp_path / "chat.jsonl")
    file.write_text(f'{{"type": "chat", "space": "{space}", "text": "Hello there"}}')
    CliRunner().invoke(app, ["ingest", str(file), "--data", str(site.settings.data)], catch_exceptions=False)
    answer = site.http.post("/v1/forget", params={"space": space}, json={"imported": str(tmp_path / "link")})
    assert answer.json()["rejected"]
    assert site.client.forget(space, imported=tmp_path / "link").accepted


def test_a_publish_larger_than_a_request_is_split(site, space):
    events = [
        {"type": "activity", "space": space, "id": str(n), "text": "", "data": "x" * 400_000}
        for n in range(3)
    ]
    receipt = site.client.publish([*events, said(space, id="0")])
    assert (receipt.accepted, receipt.rejected[0].origin) == (["0", "1", "2"], "events[3]")


@pytest.mark.parametrize("kind", ["client", "async"])
def test_a_throttled_restore_is_sent_again_whole(doors, kind, space, tmp_path, monkeypatch):
    door, refusals = doors[kind], [try_later(429, "Too many.", 0) for _ in range(2)]
    door.publish(said(space))
    door.save(space, tmp_path / "saved")
    door.erase(space)

    async def throttle(self, scope, headers):
        if refusals:
            raise refusals.pop()
        return OWNER

    monkeypatch.setattr(Guard, "_authenticate", throttle)
    door.restore(tmp_path / "saved")
    assert (refusals, len(door.intents(space))) == ([], 1)


def test_an_address_that_is_not_nucleates_says_so(site):
    with Client(f"{site.url}/elsewhere") as lost, pytest.raises(ServerError) as caught:
        next(lost.follow("ada"))
    assert caught.value.status == 404
    with pytest.raises(NucleateError, match="closed"):
        lost.spaces()


def test_the_clients_import_no_engine(site, space):
    code = f"""
import sys
from nucleate import AsyncClient, Client
Client({site.url!r}).configure({space!r}, profile="team")
print(*sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"nucleate.graph", "nucleate.streams", "nucleate.language", "numpy"}.isdisjoint(
        done.stdout.split()
    )
