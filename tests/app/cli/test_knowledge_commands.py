"""The same from the command line."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from nucleate.cli.main import app


@pytest.fixture
def run(tmp_path):
    def invoke(line, status=0):
        done = CliRunner().invoke(app, [*shlex.split(line), "--data", str(tmp_path / "memory")])
        assert done.exit_code == status, (done.output, done.exception)
        return done.stdout + str(done.exception or "")

    return invoke


def test_facts_states_and_pins(run, story):
    story.says("mon 09:00", "I live in Northwick")
    story.says("mon+8 09:00", "I live in Southmere")
    assert "Northwick" in run("facts Ada --as-of 'June 20 2025'")
    run("correct 'I live in Eastvale' --wrong Southmere")
    assert [each["object"] for each in json.loads(run("facts --json"))] == ["Eastvale"]
    run("state 'has a cold' --days 3")
    assert "nearly the same" in run("state 'has a bad cold'", 1)
    run("state 'has flu' --update cold")
    assert "has flu" in run("state")
    run("state --update flu --resolved")
    assert "No states" in run("state")
    run("pin 'Never \x1b[31m book before nine'")
    refusal = run("unpin zebra", 1)
    assert "before nine" in refusal
    run("unpin 'book nine'")
    assert "Never" not in story.context().to_prompt()


def test_decisions(run):
    run("weigh 'Which floor?' oak slate --topic floor")
    assert "tradeoff.resolved" in run(
        "decide 'Lay oak \x1b[31m' --topic floor --context warmth --agent fitter"
    )
    run("constrain 'No more than £900 on the floor'")
    handover = run("handover floor")
    assert ("Why: warmth" in handover, "## Binding" in handover, "\x1b" in handover) == (True, True, False)
    assert "violated" in run("check 'Oak floor for £2,000'", 3)
    assert "Nothing binds" in run("check 'Walk the dog'")
    assert "constraint.broken" in run("outcome floor broke --note 'The fitter charged more'")
    assert "converging" in run("narrative floor")
    assert json.loads(run("depth floor --json"))["more"]
    assert "confidence" in run("decide 'Lay slate' --confidence sure", 1)


def test_ask_and_enrich(run, story, endpoint, monkeypatch):
    story.says("mon 09:00", "The boiler was serviced in May")
    assert "serviced in May" in run("ask 'When was the boiler serviced?'")
    assert "Messages pending: 1" in run("enrich --status")
    assert "NUCLEATE_LLM_URL" in run("enrich --follow", 1)
    monkeypatch.setenv("NUCLEATE_LLM_URL", endpoint.url)
    monkeypatch.setenv("NUCLEATE_LLM_MODEL", "mock")
    done = json.loads(run("enrich --json"))
    assert (done["written"], done["pending"], done["usage"][0]["requests"]) == (1, 0, 1)
    endpoint.answer = lambda _: {"answer": "In May.", "cites": [1]}
    answer = run("ask 'When was the boiler serviced?'")
    assert (answer.startswith("In May."), "e1" in answer) == (True, True)
    story.says("tue 09:00", "The roof leaks")
    assert "not the JSON" in run("enrich", 1)
