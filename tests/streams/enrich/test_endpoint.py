"""Budgets, pauses, and an endpoint that fails."""

import logging
from email.utils import formatdate

import pytest

from nucleate import Enricher, Settings
from tests.model_endpoint import KEY, NOTHING, SILENCE, TOKENS, Raw
from tests.story import Story

TOPICS = ["ladder", "kettle", "violin", "visa", "bicycle", "curtain", "printer", "garden", "invoice", "tent"]


def says_ten_things(story):
    for minute, topic in enumerate(TOPICS):
        said = story.says(f"mon 10:0{minute}", f"something about the {topic}")
        assert story.memory.recall("ada", topic, only="events")[0].id == said


@pytest.mark.parametrize(
    "reply",
    [Raw(429), Raw(500), Raw(200, b"<html>"), Raw(200, b'{"choices": []}'), "Sure!", '{"facts": 1}', SILENCE],
    ids=["429", "500", "html", "empty", "prose", "misshapen", "silence"],
)
def test_while_it_fails_events_are_folded_and_show_as_pending(told, endpoint, clock, reply):
    endpoint.answer = lambda _: reply
    told.says("mon 09:00", "the first message about pottery")
    with Enricher(told.memory):
        assert endpoint.asked.wait(30)
        says_ten_things(told)
        assert told.memory.enrichment("ada").pending == 11
        endpoint.released.set()
    assert len(endpoint.requests) <= 3


def test_silence_ends_at_the_timeout_and_work_resumes(endpoint, tmp_path, clock):
    endpoint.answer = lambda _: SILENCE
    with endpoint.memory(tmp_path, llm_timeout_seconds=0.05) as memory:
        says_ten_things(Story(memory))
        held = memory.enrich()
    assert (held.pending, "no answer" in held.trouble) == (10, True)
    endpoint.answer, clock.now = lambda _: NOTHING, held.resumes_at.timestamp() + 1
    with endpoint.memory(tmp_path) as memory:
        done = memory.enrich()
    assert (done.pending, done.written, done.trouble) == (0, 10, "")


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_binds_every_process_and_question(told, endpoint, tmp_path, clock, as_date):
    wait = formatdate(clock.now + 3600, usegmt=True) if as_date else "3600"
    endpoint.answer = lambda _: Raw(429, headers=[("Retry-After", wait)])
    told.says("mon 09:00", "something about pottery")
    assert "429" in told.memory.enrich().trouble
    endpoint.answer, clock.now = lambda _: NOTHING, clock.now + 3000
    with endpoint.memory(tmp_path / "memory") as other:
        assert other.enrich().pending == 1
        assert "429" in other.ask("ada", "pottery?").note
        assert len(endpoint.requests) == 1
        clock.now += 601
        assert other.enrich().pending == 0


def test_the_budget_is_kept_and_starts_afresh_each_day(endpoint, tmp_path, clock):
    with endpoint.memory(tmp_path, llm_daily_tokens=3000) as memory:
        says_ten_things(Story(memory))
        spent = memory.enrich()
        assert ("budget" in spent.trouble, 0 < spent.pending < 10) == (True, True)
        assert memory.enrich().written == 0
        (day,) = memory.usage()
        assert day.tokens == TOKENS * day.requests == TOKENS * len(endpoint.requests) <= 3000
        clock.now = spent.resumes_at.timestamp()
        assert memory.enrich().written == spent.written
        assert len(memory.usage()) == 2


def test_one_message_that_gets_a_bad_reply_holds_up_no_other(told, endpoint):
    endpoint.reads(violin="I cannot help with that.")
    says_ten_things(told)
    assert [told.memory.enrich().pending for _ in range(2)] == [1, 1]
    assert len(endpoint.requests) == 10


def test_an_endpoint_without_schemas_is_asked_more_plainly(told, endpoint):
    endpoint.answer = lambda _: Raw(400) if "response_format" in endpoint.requests[-1] else NOTHING
    says_ten_things(told)
    assert told.memory.enrich().pending == 0
    assert len(endpoint.requests) == 13


def test_the_key_goes_to_the_endpoint_and_nowhere_else(told, endpoint, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    endpoint.answer = lambda _: Raw(401, f"Incorrect API key: {KEY}".encode())
    told.says("mon 09:00", "something about pottery")
    held = told.memory.enrich()
    assert "NUCLEATE_LLM_KEY" in held.trouble
    assert [(each["path"], each["key"]) for each in endpoint.requests] == [
        ("/v1/chat/completions", f"Bearer {KEY}")
    ]
    assert KEY not in f"{caplog.text} {held} {endpoint.settings()!r}"
    assert not any(KEY.encode() in file.read_bytes() for file in (tmp_path / "memory").iterdir())
    for bad in ({"llm_key": f"{KEY}\nX: y"}, {"llm_url": endpoint.url.replace("//", f"//me:{KEY}@")}):
        with pytest.raises(ValueError, match="llm_") as refused:
            Settings(**bad)
        assert KEY not in str(refused.value)


def test_ask_searches_again_and_cites_only_real_evidence(told, endpoint):
    told.says("mon 09:00", "Priya is my landlady")
    says_ten_things(told)
    needed = told.says("fri 09:00", "Tuesdays suit her best for plumbers", thread="flat")

    def answer(data):
        numbers = [each["number"] for each in data["evidence"] if "Tuesdays" in each["text"]]
        return {"answer": "On Tuesdays.", "cites": [*numbers, 99, 0, -1], "search": "plumbers"}

    endpoint.answer = answer
    found = told.memory.ask("ada", "Who is Priya?")
    assert (found.text, found.queries) == ("On Tuesdays.", ["Who is Priya?", "plumbers"])
    assert needed in [hit.id for hit in found.cited]
    assert all("Tuesdays" in hit.text for hit in found.cited)


@pytest.mark.parametrize("reply", [{"answer": "Made up.", "cites": [99]}, "Made up.", Raw(503)])
def test_without_a_cited_answer_ask_gives_the_evidence(told, endpoint, reply):
    endpoint.answer = lambda _: reply
    said = told.says("mon 09:00", "The boiler was serviced in May")
    found = told.memory.ask("ada", "When was the boiler serviced?")
    assert (found.text, found.cited, found.evidence[0].id) == (None, [], said)
    assert found.note
