"""The command line's doors onto recall and the graph."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from nucleate.cli.main import app


@pytest.fixture
def run(story, tmp_path):
    for day in ("mon", "tue", "wed"):
        story.says(f"{day} 09:00", "I did pottery with Priya", thread="class", tags=["fun"])
        story.hears(f"{day} 19:00", "the mortgage interest rate is up at the bank \x1b[31m[bold]")
    story.says("thu 09:00", "I got a parcel from Priya Nair in Faenza")

    def run(*arguments):
        done = CliRunner().invoke(
            app, [*arguments, "--data", str(tmp_path / "memory")], catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        assert "\x1b" not in done.output
        return json.loads(done.stdout) if "--json" in arguments else done.stdout

    return run


def test_recall_shows_use_evidence_and_paths(run):
    assert "cite | 2025-06-04 19:00 | e6" in run("recall", "mortgage", "rate")
    assert "from e1, e3, e5" in run("recall", "pottery", "--only", "concept,entities")
    assert '-> entity "Priya"' in run("recall", "pottery", "--mode", "deep", "-k", "20")
    filters = "--since", "2025-06-03", "--until", "2025-06-04", "--tag", "fun", "--type", "chat"
    hits = run(
        "recall", "pottery", *filters, "--thread", "class", "--speaker", "ada", "--only", "events", "--json"
    )
    assert [hit["id"] for hit in hits] == ["e3"]
    assert run("recall", "uranium") == "Nothing in 'ada' fits that.\n"
    assert "Faenza" in run("adjacent", "parcel")


def test_a_weekday_that_bounds_a_recall_is_the_last_one(run, memory):
    now = datetime.now(UTC)
    memory.publish({"type": "chat", "space": "ada", "text": "the kiln is hot", "at": now})
    assert "the kiln is hot" in run("recall", "kiln", "--since", f"{now - timedelta(days=3):%A}")


def test_a_prompt_is_printed_and_marked(run):
    assert "## Recalled about" in run("prompt", "pottery", "--mark")
    assert run("prompt", "pottery", "--json")["recalled"] == []


def test_nodes_are_browsed_and_shown_by_title_or_the_start_of_an_id(run):
    assert "Priya Nair" in run("browse")
    assert [each["event_id"] for each in run("browse", "events", "--entity", "faen", "--json")] == ["e7"]
    node = run("show", "mortgage", "--kind", "concept", "--json")["node"]
    assert "crystallized" in run("show", node["id"][:8])
    assert "founded" in run("history", "Priya")
    assert "proposed" in run("history")


def test_the_graph_is_put_in_order(run, story):
    with pytest.raises(ValueError, match=r"could be any of .*--kind"):
        run("rename", "pott", "Clay")
    with pytest.raises(ValueError, match="nothing of that kind called 'uranium'"):
        run("merge", "pottery", "uranium")
    assert "Merged the concept 'Mortgage" in run("merge", "pottery", "mortgage")
    run("rename", "pottery", "Costs", "--kind", "concepts")
    run("unlink", "Costs", "e2")
    assert [(each.title, each.evidence[:3]) for each in story.concepts()] == [("Costs", ["e1", "e3", "e4"])]
    run("unlink", "Priya Nair", "Faenza", "--kind", "entities")
    run("alias", "Faenza", "the kiln town")
    assert story.memory.node("ada", "the kiln town").bridges == {}
    assert 'Merge "Priya" into "Priya Nair"?' in run("review")
    with pytest.raises(ValueError, match="--accept or --refuse"):
        run("review", "priya")
    run("review", "priya", "--accept")
    assert story.memory.node("ada", "Priya").title == "Priya Nair"
    assert run("review", "--json") == []


def test_retention_and_a_profile_are_configured(run, tmp_path):
    settings = run("configure", "--keep-days", "36500", "--profile", "team", "--json")
    assert (settings["keep_days"], settings["profile"]["name"]) == (36500, "team")
    (tmp_path / "slow.toml").write_text("half_life_days = 30\n")
    assert "slow" in run("configure", "--profile", str(tmp_path / "slow.toml"))
