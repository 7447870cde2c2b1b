"""Webhooks and `watch --exec` lose nothing, and one bad signal holds up no other."""

import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest
from standardwebhooks import Webhook
from typer.testing import CliRunner

from nucleate.cli.main import app
from nucleate.http import webhooks
from tests.app.http.serving import overdue_reminder, said, serving
from tests.app.integrations.receivers import receiving
from tests.commands import eventually, spawn
from tests.story import Story

SECRET = "whsec_bWFrZSBhIHNlY3JldCBvZiB5b3VyIG93bg=="


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(webhooks, "FIRST_RETRY_SECONDS", 0.0005)
    monkeypatch.setattr(webhooks, "POLL_SECONDS", 0.005)


@contextmanager
def receiver(answers):
    """It gives its address, and each post's title, status, body and headers."""
    posts = []

    def record(title, status, body, headers):
        posts.append((title, status, body, dict(headers)))

    with receiving(lambda title: answers.get(title, 204), record) as url:
        yield url, posts


@contextmanager
def posting(folder, url, *secrets):
    hooks = [{"url": f"{url}{number}", "secret": each} for number, each in enumerate(secrets or [SECRET])]
    with serving(data=folder, webhook=hooks) as site, site.memory() as memory:
        eventually(lambda: [*memory._backend.store.facts().values()].count("begun") == len(hooks))
        yield site


def accepted(posts):
    return [title for title, status, *_ in posts if status == 204]


def metric(site, name):
    lines = site.http.get("/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"nucleate_{name} "))


@pytest.mark.parametrize(
    ("secret", "readings"),
    [
        (SECRET, [str]),
        ("at least sixteen characters", [str, str.encode]),
        ("kein Base64, sondern grüner Tee", [str.encode]),
    ],
)
def test_the_official_verifier_accepts_a_post(tmp_path, secret, readings):
    with receiver({}) as (url, posts), posting(tmp_path, url, secret) as site:
        site.client.publish(said("ada", "I need to call the café"))
        _, _, body, headers = eventually(lambda: posts)[0]
    assert len(headers["webhook-signature"].split()) == len(readings)
    for reading in readings:
        assert Webhook(reading(secret)).verify(body, headers)["node"]["title"] == "Call the café"


@pytest.mark.parametrize("status", [400, 500])
def test_a_refused_signal_is_counted_passed_and_still_sent_after_a_restart(tmp_path, status):
    answers = {"Buy milk": status}
    with receiver(answers) as (url, posts):
        with posting(tmp_path, url) as site:
            before = metric(site, "webhook_refusals_total")
            site.client.publish([said("ada", "I need to buy milk"), said("ada", "I need to fix the gate")])
            eventually(lambda: accepted(posts))
            site.client.publish(said("tom", "I need to call the bank"))
            eventually(lambda: len(accepted(posts)) == 2)
            assert metric(site, "webhooks_failing") == 1
            assert metric(site, "webhook_refusals_total") >= before + 4
        answers.clear()
        with posting(tmp_path, url) as site:
            eventually(lambda: len(accepted(posts)) == 3 and metric(site, "webhooks_failing") == 0)
    assert accepted(posts) == ["Fix the gate", "Call the bank", "Buy milk"]


def nudge(memory, space, task, hours):
    memory.publish(said(space, f"remind me in {hours} hours to {task}", timezone="UTC"))
    receipt = memory.advance(space, datetime.now(UTC) + timedelta(hours=hours, minutes=1))
    assert any(signal.nudge for signal in receipt.signals)


def test_a_command_gets_what_it_missed_or_failed_once(either, space, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = 'read line; grep -qsF "$line" refused || { echo "$line" >> heard; exit 0; }; exit 1'

    def watch():
        (heard := tmp_path / "heard").write_text("")
        done = CliRunner().invoke(app, ["watch", "-s", space, "--no-follow", "--exec", command])
        assert done.exit_code == 0, done.output
        return heard.read_text().splitlines()

    nudge(either, space, "feed the cat", 2)
    assert watch() == []
    for hours, task in enumerate(("water the beans", "oil the gate", "wind the clock"), 3):
        nudge(either, space, task, hours)
    (clock,) = (each for each in either.intents(space) if "clock" in each.title)
    either.feedback(space, clock.id, "done")
    (tmp_path / "refused").write_text("Reminder: Water the beans.\n")
    assert watch() == ["Reminder: Oil the gate."]
    (tmp_path / "refused").unlink()
    assert watch() == ["Reminder: Water the beans."]
    assert watch() == []


def test_a_command_that_was_away_for_days_gets_each_reminder_once_and_late(memory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    watch = ["watch", "--data", "memory", "--no-follow", "--exec", "cat >> heard"]
    story = Story(memory, monday=datetime.now(UTC).date() + timedelta(14 - datetime.now(UTC).weekday()))
    story.waits("mon 07:00")
    story.says("mon 07:00", "remind me every day at 9am to take the statin")
    story.says("mon 07:01", "I need to file the tax return by Tuesday")
    assert CliRunner().invoke(app, watch).exit_code == 0
    story.nudges("wed 12:00", every=timedelta(hours=3))
    monkeypatch.setattr("nucleate.cli.nudge_command.datetime", Mock(now=lambda _: story.time("sat 10:00")))
    assert CliRunner().invoke(app, watch).exit_code == 0
    assert sorted((tmp_path / "heard").read_text().splitlines()) == [
        f"Late reminder: File the tax return. It was due on Tuesday {story.day('tue')}.",
        f"Late reminder: Take the statin. It was due on Wednesday {story.day('wed')} at 09:00.",
    ]


def test_a_nudge_of_the_first_timer_round_is_not_repeated_after_sigterm(memory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    memory.publish(overdue_reminder("ada"))
    watch = ["watch", "--data", "memory", "--exec", "cat >> heard; [ -e again ] || kill $PPID"]
    with spawn(*watch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as watching:
        assert watching.wait() == 0
    (tmp_path / "again").touch()
    nudge(memory, "ada", "oil the gate", 2)
    assert CliRunner().invoke(app, [*watch, "--no-follow"]).exit_code == 0
    assert (tmp_path / "heard").read_text() == "Reminder: Water the beans.\nReminder: Oil the gate.\n"
