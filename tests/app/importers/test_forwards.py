"""Each app's forwards and quotes."""

import json

import pytest

from tests.app.importers.exports import (
    discord_channel,
    discord_message,
    slack_files,
    slack_message,
    telegram_chat,
    telegram_message,
)
from tests.app.importers.reading import imported, zipped
from tests.commands import nucleate_json

SHARE = {"is_share": True, "author_id": "U1", "text": "peas &amp;\nbeans", "fallback": "[June 9th] ada: peas"}


def marked(content, **options):
    return [(event.forwarded_from, event.text) for event in imported(content, **options)]


def test_telegram():
    chat = telegram_chat(
        telegram_message(1, "a", forwarded_from="Seed Club"),
        telegram_message(2, "b", forwarded_from=None),
        telegram_message(3, ["see", {"type": "blockquote", "text": "c\n\nd"}, "mine"]),
    )
    assert marked(json.dumps(chat)) == [
        ("Seed Club", "a"),
        ("someone", "b"),
        (None, "see\n> c\n>\n> d\nmine"),
    ]


def test_telegrams_web_page():
    author = (
        '<div class="from_name">\nCy <span class="date details" title="x"> 01.06.2025 08:00:00</span></div>'
    )
    bodies = [
        f'<div class="from_name">Bo</div><div class="forwarded body">{author}<div class="text">a</div></div>',
        '<div class="forwarded body"><div class="text">b</div></div>',
        '<div class="text"><blockquote>c <strong>d</strong><br>e</blockquote>mine</div>',
    ]
    messages = "\n".join(
        f'<div class="message default clearfix" id="message{number}"><div class="body">'
        f'<div class="pull_right date details" title="09.06.2025 12:00:00">12:00</div>{body}</div></div>'
        for number, body in enumerate(bodies)
    )
    page = f'<!DOCTYPE html>\n<div class="page_body chat_page">\n{messages}</div>\n'
    assert marked(page) == [("Cy", "a"), ("Cy", "b"), (None, "> c d\n> e\nmine")]
    assert {event.speaker for event in imported(page)} == {"Bo"}


def test_slack():
    messages = [
        slack_message(1, "", attachments=[SHARE]),
        slack_message(2, "I'll sow these", attachments=[SHARE]),
        slack_message(3, "&gt; theirs\nmine\n&gt;&gt;&gt;one\ntwo"),
        slack_message(4, "a page", attachments=[{"title": "Preview", "text": "of a link"}]),
    ]
    assert marked(zipped(slack_files({"general": messages}))) == [
        ("Ada Quill", "peas &\nbeans"),
        (None, "I'll sow these\n> Ada Quill: peas &\n> beans"),
        (None, "> theirs\nmine\n> one\n> two"),
        (None, "a page"),
    ]


def test_a_long_share_is_quoted_in_each_of_its_parts():
    message = slack_message(1, "look", attachments=[SHARE | {"text": "peas " * 8000}])
    first, second = (text.splitlines() for _, text in marked(json.dumps([message])))
    assert all(line.startswith("> ") for line in first[1:] + second)


def test_discord():
    code = "```\n>>> 1 + 1\n```\nmine"
    channel = discord_channel(
        discord_message(
            1, "", reference={"type": "Forward", "messageId": "9"}, forwardedMessage={"content": "a"}
        ),
        discord_message(2, "", message_snapshots=[{"message": {"content": "b"}}]),
        discord_message(3, "mine\n>>> c\nd"),
        discord_message(4, code),
    )
    content = json.dumps(channel)
    assert marked(content) == [("someone", "a"), ("someone", "b"), (None, "mine\n> c\n> d"), (None, code)]
    assert imported(content)[0].reply_to is None


def test_whatsapp():
    lines = ["[Forwarded] sow peas", "[Forwarded] <image omitted>", "I [Forwarded] it"]
    chat = "".join(f"[6/13/25, 9:00:0{second} AM] Bo: {line}\n" for second, line in enumerate(lines))
    assert marked(chat) == [("someone", "sow peas"), (None, "I [Forwarded] it")]


@pytest.mark.parametrize("odd", [None, 7, [], {"text": {}}, [None], [{"is_share": True, "message": 7}]])
def test_a_malformed_forward_leaves_the_message_as_it_is(odd):
    discord = discord_channel(discord_message(1, "mine", forwardedMessage=odd, message_snapshots=odd))
    for export in (discord, [slack_message(1, "mine", attachments=odd)]):
        assert marked(json.dumps(export)) == [(None, "mine")]


def test_a_message_that_was_stored_unmarked_is_a_repeat_and_no_conflict(tmp_path):
    path, data = tmp_path / "result.json", ("--data", tmp_path / "data")

    def ingest(**fields):
        path.write_text(json.dumps(telegram_chat(telegram_message(1, "sow the peas", **fields))))
        tally = nucleate_json("ingest", path, *data)
        return [tally[name] for name in ("accepted", "changed", "rejected")]

    assert ingest() == [1, 0, 0]
    assert ingest(forwarded_from="Cy") == [0, 1, 0]
