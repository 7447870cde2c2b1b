"""Webhooks, and `watch --exec`."""

import base64
import hmac
import shlex
from contextlib import contextmanager

from typer.testing import CliRunner

from nucleate.cli.main import app
from nucleate.http import webhooks
from tests.app.http.serving import overdue_reminder, said, serving
from tests.app.integrations.receivers import receiving
from tests.commands import eventually

SECRET = b"a secret of the receiver's"


@contextmanager
def receiver(answer):
    """It gives its address, and the title and status of each rightly signed delivery."""
    got = []

    def record(title, status, body, headers):
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        proof = base64.b64encode(hmac.digest(SECRET, signed, "sha256")).decode()
        if headers["webhook-signature"] == f"v1,{proof}":
            got.append((title, status))

    with receiving(answer, record) as url:
        yield url, got


def test_a_webhook_gets_each_new_signal_in_order_through_failures_and_a_restart(
    memory, tmp_path, monkeypatch
):
    monkeypatch.setattr(webhooks, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(webhooks, "POLL_SECONDS", 0.01)
    answers = {"Buy milk": 503}
    memory.publish(said("ada", "I need to renew my passport"))
    with receiver(lambda title: answers.get(title, 204)) as (url, got):
        hook = {"url": url, "secret": f"whsec_{base64.b64encode(SECRET).decode()}", "spaces": ["ada", "tom"]}
        with serving(data=tmp_path / "memory", webhook=[hook]):
            memory.publish(
                said("ada", f"I need to {task}") for task in ("buy milk", "fix the gate", "book the vet")
            )
            memory.publish([said("tom", "I need to call the bank"), said("eve")])
            eventually(lambda: ("Call the bank", 204) in got and got.count(("Buy milk", 503)) > 2)
        del answers["Buy milk"]
        with serving(data=tmp_path / "memory", webhook=[hook]):
            eventually(lambda: ("Book the vet", 204) in got)
    assert [each for each in got if each[1] != 503] == [
        ("Call the bank", 204),
        ("Buy milk", 204),
        ("Fix the gate", 204),
        ("Book the vet", 204),
    ]


def test_watch_hands_each_fresh_nudge_to_a_command_as_text(memory, story, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    story.says("mon 18:00", "remind me at 9 tomorrow to pay the rent")
    assert story.waits("tue 09:00")
    memory.publish(overdue_reminder("tom"))
    memory.feedback("tom", memory.intents("tom")[0].id, "modify", title="Water $(touch oops) beans")
    memory.advance("tom")
    watch = ["watch", "--data", "memory", "--after", "0", "--no-follow"]
    done = CliRunner().invoke(app, [*watch, "--exec", f"cat >> {shlex.quote('heard')}; exit 3"])
    assert (done.exit_code, "status 3" in done.stderr) == (0, True)
    assert (tmp_path / "heard").read_text() == "Reminder: Water $(touch oops) beans.\n"
    assert not (tmp_path / "oops").exists()
