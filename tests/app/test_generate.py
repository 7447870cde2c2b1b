import json
import re
from datetime import date

import pytest
from typer.testing import CliRunner

from benchmarks.stream import Stream
from nucleate import Memory
from nucleate.cli.main import app
from nucleate.generate import generate
from nucleate.generate.domain import DOMAINS
from nucleate.schemas.decoding import validate


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_domain_is_varied_in_order_and_the_same_for_a_seed(domain):
    events = list(generate(domain, 3000, spaces=3))
    assert events[:50] == list(generate(domain, 3000, spaces=3))[:50] != list(generate(domain, 50, seed=2))
    texts = [validate(event).wording for event in events]
    assert [text for text in texts if not text or re.search(r"[\[\]{}|~]", text)] == []
    assert len(set(texts)) > 700
    assert [event["at"] for event in events] == sorted(event["at"] for event in events)
    assert len({(event["space"], event["id"]) for event in events}) == 3000
    assert {event["space"] for event in events} == {f"{domain}-{number}" for number in (1, 2, 3)}


def test_ingest_reads_what_is_generated_and_its_tasks_get_done(tmp_path):
    lines = CliRunner().invoke(app, ["generate", "team", "-n", "200", "--space", "dana"]).stdout
    (tmp_path / "team.jsonl").write_text(lines)
    told = CliRunner().invoke(
        app, ["ingest", str(tmp_path / "team.jsonl"), "--data", str(tmp_path), "--json"]
    )
    assert json.loads(told.stdout)["accepted"] == 200
    with Memory(tmp_path) as memory:
        assert memory.intents("dana", status="done")
        assert memory.concepts("dana")


def test_a_stream_stops_with_the_way_out_before_it_reaches_the_future():
    done = CliRunner().invoke(app, ["generate", "--start", str(date.max.replace(year=3000))])
    assert (done.stdout, "earlier --start" in str(done.exception)) == ("", True)


def test_the_benchmarks_stream_is_as_wordy_as_real_conversations():
    words = [len(event["text"].split()) for event in Stream(None).events(1000, spaces=2)]
    assert 15 < sum(words) / len(words) < 27
