"""A secret is stored whole, and shown only to whoever asks for it."""

import json
import logging
from contextlib import closing
from zoneinfo import ZoneInfo

import pytest

from nucleate import Memory
from nucleate.cli.logs import TextLines
from nucleate.graph.core import log
from nucleate.mcp.read_tools import BrowseTool, RecallTool
from nucleate.streams.core import unit_of_work
from tests.model_endpoint import Endpoint
from tests.story import Story

BANK = "my bank password is Quillfeather77"
WIFI = "the wifi password is purple walrus trombone"
CARD = "I need to pay the plumber on Friday with 4111 1111 1111 1111"
KEY = "We decided to use the key sk-" + "Zq7vT2mXw9LpR4kYb8NcJ3hD for billing"
PARTS = (
    "quillfeather",
    "walrus",
    "trombone",
    "1111 1111",
    "zq7vt2",
    "marzipan",
    "482 1093",
    "pangolin",
    "tapir",
)


def leaked(*shown):
    return [part for part in PARTS if part in str(shown).lower()]


def tell(story):
    for day in ("mon", "tue", "wed"):
        for hour, text in enumerate((BANK, WIFI, CARD, KEY), 10):
            story.says(f"{day} {hour}:00", text)
    story.books("wed 14:00", "Team call, password: Pangolin5", "thu 10:00", uid="call")
    story.happens("wed 14:10", "pin", text="The alarm code is 482 1093")
    story.happens("wed 14:20", "decision", summary="Use Postgres", context="DB_PASSWORD=tapirs")
    story.hears("wed 15:00", "What's the password for the laptop?", thread="home")
    story.says("wed 15:01", "it's Marzipan", thread="home")


def test_nothing_that_is_derived_or_unasked_holds_a_secret(either, space):
    tell(story := Story(either, space))
    nodes = either.export(space)["nodes"]
    prompts = [either.prompt(space, each).text for each in ("what should I cook?", "the bank was shut", "")]
    assert "my bank password is ***" in prompts[1]
    assert "Pay the plumber" in story.titles()[0]
    assert not leaked(
        prompts,
        [node for node in nodes if node["type"] != "event"],
        story.context(),
        story.signals(),
        either.handover(space, ""),
        either.agenda(space, story.day("thu"), story.day("fri")),
        either.sky(space, words=True),
        either.outlook(space),
        either.recall(space, "the plumber, the bank and the laptop", mode="deep", k=50),
        BrowseTool(kind="events").run(either, space, ZoneInfo("UTC")),
    )
    assert leaked(nodes) == leaked(either.browse(space, "events")) == list(PARTS)


@pytest.fixture(scope="module")
def with_secrets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    with Memory(folder) as memory:
        tell(Story(memory))
    with Memory(folder) as reopened:
        yield reopened


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("what is my bank password", ["quillfeather"]),
        ("wifi password", ["walrus", "trombone"]),
        ("quillfeather77", ["quillfeather"]),
        ("4111 1111 1111 1111", ["1111 1111"]),
        ("API key for billing", ["zq7vt2"]),
        ("alarm code", ["482 1093"]),
        ("laptop password", ["marzipan"]),
        ("bank", []),
        ("walrus", []),
        ("the key to the shed", []),
        ("credit card", ["1111 1111"]),
        ("what's my card number?", ["1111 1111"]),
        ("billing key", ["zq7vt2"]),
        ("where are my keys?", []),
        ("a birthday card for the plumber", []),
        ("what is my Hulu password?", []),
    ],
)
def test_a_recall_shows_only_the_secret_that_it_asks_for(with_secrets, query, shown):
    assert leaked(with_secrets.recall("ada", query)) == shown


def test_a_prompt_shows_a_secret_only_to_a_request_for_it(with_secrets):
    assert leaked(with_secrets.prompt("ada", "What's my bank password?")) == ["quillfeather"]
    assert not leaked(with_secrets.prompt("ada", "Should I change my bank password?"))
    assert not leaked(with_secrets.prompt("ada", "What's my Netflix password?"))
    assert not leaked(with_secrets.prompt("ada", BANK), with_secrets.prompt("ada", thread="home"))


def test_an_answer_is_masked_however_the_log_is_batched(with_secrets):
    before = with_secrets.context("ada")
    with_secrets.rebuild("ada")
    assert with_secrets.context("ada").to_prompt() == before.to_prompt()
    assert not leaked(
        before, [node for node in with_secrets.export("ada")["nodes"] if node["type"] != "event"]
    )


def test_a_reply_that_gives_no_secret_stays(story):
    story.hears("mon 09:00", "what's the wifi password?")
    story.says("mon 09:01", "it's on the fridge")
    story.says("mon 09:02", "Lasagne")
    texts = [each.text for each in story.memory.recall("ada", "fridge lasagne", only="events")]
    assert {"it's on the fridge", "Lasagne"} <= set(texts)


def test_a_password_in_a_turn_of_its_own_is_masked_and_found_by_the_turn_before(story):
    story.says("mon 09:00", "I changed the router password", thread="home")
    story.says("mon 09:01", "it's Tapir2024 now", thread="home")
    story.hears("mon 10:00", "what's the password for the NAS?", thread="work")
    story.says("mon 10:01", "marzipan", thread="work")
    assert not leaked(story.context(), story.signals(), story.memory.recall("ada", "router, NAS"))
    assert leaked(story.memory.prompt("ada", "what was the NAS password again")) == ["marzipan"]
    assert leaked(story.memory.recall("ada", "router password")) == ["tapir"]


def test_a_language_model_is_sent_no_secret(tmp_path):
    with closing(Endpoint()) as endpoint, endpoint.memory(tmp_path) as memory:
        tell(Story(memory))
        assert memory.enrich("ada").written
        endpoint.answer = lambda _: {"answer": "", "cites": [], "search": "wifi password"}
        answer = memory.ask("ada", "What is my bank password?")
        memory.ask("ada", f"Is it true that {BANK}?")
        assert "my bank password is ***" in json.dumps(endpoint.requests)
        assert not leaked(endpoint.requests)
        assert leaked(answer.evidence) == ["quillfeather"]


def test_a_reject_quotes_no_secret(either, space):
    said = {"type": "chat", "space": space, "id": "m1"}
    either.publish(said | {"text": "hello"})
    (reject,) = either.publish(said | {"text": f"look\n{BANK}"}).rejected
    assert json.loads(reject.record)["text"] == "look\nmy bank password is ***"
    assert not leaked(either.rejects(space), either.vitals(space))


def test_the_log_quotes_no_secret():
    record = logging.makeLogRecord({"msg": "No answer from %s", "args": ("redis://:tapirs@localhost",)})
    assert TextLines().format(record).endswith("redis://:***@localhost")


def test_a_space_that_was_folded_unmasked_is_refolded_once_when_it_is_read(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier, Memory(tmp_path) as memory:
        earlier.setattr(log, "masked", lambda event: event)
        earlier.setattr(unit_of_work, "RULES_VERSION", 1)
        Story(memory).says("mon 09:00", CARD)
        Story(memory, "bob").says("mon 09:00", "I need to pay the plumber")
        memory.pin("ada", BANK)
        assert leaked(memory.context("ada"))
    for _ in range(2):
        with Memory(tmp_path) as memory:
            assert not leaked(memory.prompt("ada", "what should I cook?"), memory.intents("ada"))
            assert memory.intents("bob")
            assert [each.generation for each in memory.spaces()] == [1, 0]


@pytest.mark.parametrize(
    ("filler", "word"),
    [("minutes of meeting {} ", " zeppelin "), ("{},", ",zeppelin,"), ("会议记录", "飞艇")],
)
@pytest.mark.parametrize("position", [7996, 100_000])
def test_a_word_far_into_a_message_is_found_and_can_be_forgotten(story, filler, word, position):
    text = "".join(map(filler.format, range(30_000)))
    story.says("mon 09:00", "the meeting went well")
    long = story.says("mon 10:00", text[:position] + word + text[:5000])
    hit = story.memory.recall("ada", word.strip(" ,"))[0]
    assert (hit.id, word in hit.text) == (long, True)
    assert word in story.memory.prompt("ada", word.strip(" ,")).text
    assert word in RecallTool(query=word.strip(" ,")).run(story.memory, "ada", ZoneInfo("UTC"))
    story.memory.forget("ada", hit.id)
    assert story.memory.recall("ada", word.strip(" ,"), mode="keyword") == []
