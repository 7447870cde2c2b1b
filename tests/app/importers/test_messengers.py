import json
import tracemalloc

import pytest

from nucleate.importers import SourceError
from tests.app.importers.exports import (
    MONDAY,
    discord_channel,
    discord_message,
    slack_files,
    slack_message,
    telegram_chat,
    telegram_message,
)
from tests.app.importers.reading import imported, said, zipped

ADA = ("Ada Quill", "user1")
PAGE = """<!DOCTYPE html>
<html><body><div class="page_wrap">
<div class="page_header"><div class="text bold">
Allotment
</div></div>
<div class="page_body chat_page"><div class="history">
<div class="message service" id="message-1"><div class="body details">9 June 2025</div></div>
<div class="message default clearfix" id="message4"><div class="body">
<div class="pull_right date details" title="09.06.2025 12:00:00 UTC+02:00">12:00</div>
<div class="from_name">
Bo Lind
</div>
<div class="text">
peas &amp; <strong>beans</strong><br>today
</div></div></div>
<div class="message default clearfix joined" id="message5"><div class="body">
<div class="pull_right date details" title="09.06.2025 12:01:00">12:01</div>
<div class="reply_to details">In reply to <a href="#go_to_message4">this message</a></div>
<div class="text">done</div></div></div>
</div></div></div></body></html>
"""


def test_telegram_joins_formatted_text_and_leaves_out_notices_and_stickers():
    chat = telegram_chat(
        telegram_message(1, "", type="service", action="pin_message"),
        telegram_message(2, ["sow ", {"type": "bold", "text": "peas"}]),
        telegram_message(3, "", media_type="sticker"),
        telegram_message(4, "will do", ADA, reply_to_message_id=2),
    )
    asked, answer = imported(json.dumps(chat), me=("Ada",))
    assert (asked.text, asked.role, asked.thread) == ("sow peas", "other", "Telegram: Allotment")
    assert (answer.role, answer.reply_to, answer.at.timestamp()) == ("user", asked.id, MONDAY + 4)


def test_an_old_telegram_export_has_only_local_times():
    message = telegram_message(1, "hi")
    del message["date_unixtime"]
    assert imported(json.dumps(telegram_chat(message)), timezone="Europe/Berlin")[0].at.timestamp() == MONDAY


def test_a_telegram_account_names_its_owner_and_its_chats_are_merged_by_time():
    account = {
        "about": "An export.",
        "personal_information": {"user_id": 1},
        "contacts": {"list": [{"first_name": "Bo"}]},
        "chats": {"list": [telegram_chat(telegram_message(1, "a", ADA), telegram_message(3, "c"))]},
        "left_chats": {"list": [telegram_chat(telegram_message(2, "b"), id=78)]},
    }
    assert [(role, text) for role, _, text in said(json.dumps(account))] == [
        ("user", "a"),
        ("other", "b"),
        ("other", "c"),
    ]


def test_in_a_telegram_chat_of_two_the_owner_is_known_unless_named():
    chat = telegram_chat(telegram_message(1, "a"), telegram_message(2, "b", ADA), type="personal_chat", id=2)
    assert [role for role, *_ in said(json.dumps(chat))] == ["other", "user"]
    assert [role for role, *_ in said(json.dumps(chat), me=("Bo",))] == ["user", "other"]


def test_telegrams_web_page():
    first, second = imported(PAGE)
    assert (first.text, first.at.timestamp(), first.thread) == (
        "peas & beans\ntoday",
        MONDAY,
        "Telegram: Allotment",
    )
    assert (second.speaker, second.reply_to) == ("Bo Lind", first.id)
    with pytest.raises(SourceError, match="cut off"):
        imported(PAGE[:-80])


@pytest.mark.parametrize("top", ["", "Choir Slack export/"])
@pytest.mark.parametrize("me", ["Ada Quill", "@ada", "U1", "ada@example.org"])
def test_slack_resolves_names_markup_and_threads(top, me):
    question = slack_message(
        1, "<@U1> see <https://example.org/a|the rota> in <#C1|plans> &amp; <!here> &lt;3"
    )
    files = slack_files(
        {
            "general": [
                slack_message(0, "<@U2> has joined the channel", subtype="channel_join"),
                question | {"thread_ts": question["ts"]},
                slack_message(3, "seen", "U1", thread_ts=question["ts"]),
            ],
            "café": [slack_message(2, "", None, username="ci", attachments=[{"fallback": "build failed"}])],
        }
    )
    asked, bot, answer = imported(zipped({top + name: content for name, content in files.items()}), me=(me,))
    assert asked.text == "@Ada Quill see the rota (https://example.org/a) in #plans & @here <3"
    assert (asked.speaker, asked.reply_to, asked.thread) == ("Bo Lind", None, "Slack: #general")
    assert (bot.speaker, bot.role, bot.text, bot.thread) == ("ci", "other", "build failed", "Slack: #café")
    assert (answer.role, answer.reply_to) == ("user", asked.id)


def test_a_renamed_slack_channel_keeps_its_ids():
    old, new = (imported(zipped(slack_files({name: [slack_message(1, "a")]}))) for name in ("old", "new"))
    assert old[0].id == new[0].id


def test_a_slack_direct_chat_is_named_after_its_members():
    files = {
        "dms.json": [{"id": "D1", "members": ["U2", "U1"]}],
        "D1/2025-06-09.json": [slack_message(1, "a")],
    }
    assert imported(zipped(slack_files({}) | files))[0].thread == "Slack: Ada Quill, Bo Lind"


def test_a_discord_channel():
    channel = discord_channel(
        discord_message(1, "Pinned a message.", type="ChannelPinnedMessage"),
        discord_message(2, "<@!1> <:tada:123>", mentions=[{"id": "1", "name": "ada"}]),
        discord_message(3, "", type="Reply", reference={"messageId": "2"}, embeds=[{"title": "Rota"}]),
    )
    first, second = imported(json.dumps(channel), me=("bo_l",))
    assert (first.text, first.speaker, first.role) == ("@ada :tada:", "Bo", "user")
    assert (second.text, second.reply_to, second.thread) == ("Rota", first.id, "Discord: Choir #altos")


def test_a_discord_message_of_an_unknown_type_is_imported_and_a_notice_is_not():
    types = ["Default", "Call", "Announcement", 0, 6, "46", 19, 999]
    channel = discord_channel(*(discord_message(n, str(kind), type=kind) for n, kind in enumerate(types)))
    assert [event.text for event in imported(json.dumps(channel))] == [
        "Default",
        "Announcement",
        "0",
        "19",
        "999",
    ]


@pytest.mark.parametrize(
    "messages",
    [
        {"messages.json": [{"ID": 5, "Timestamp": "2025-06-09 10:00:00", "Contents": "two,\nlines"}]},
        {"messages.csv": 'ID,Timestamp,Contents,Attachments\n5,2025-06-09 10:00:00+00:00,"two,\nlines",\n'},
    ],
)
def test_discords_own_package_holds_only_the_owner(messages):
    files = {f"messages/c8/{name}": content for name, content in messages.items()}
    files |= {"messages/index.json": {"8": "Direct Message with Bo"}, "activity/a.json": {"event_type": "x"}}
    (event,) = imported(zipped(files), timezone="Asia/Tokyo")
    assert (event.id, event.role, event.text, event.at.timestamp()) == (
        "discord:5",
        "user",
        "two,\nlines",
        MONDAY,
    )
    assert event.thread == "Discord: Direct Message with Bo"


def test_a_discord_table():
    table = "AuthorID,Author,Date,Content,Attachments\n" + '"2","bo#1","2025-06-09T10:00:00Z","ok",""\n' * 2
    assert len({event.id for event in imported(table)}) == 2
    assert said(table, me=("bo",))[0] == ("user", "bo#1", "ok")


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('<a\n href="x"\n>done</a>', "done"),
        ("<a" + " " * 200_000 + "\x01>done", "done"),
        ('<a title="' + "never closed\n" * 20_000 + ">done", "done"),
        ("done &#" + "1" * 5000 + ";", "done &#" + "1" * 5000 + ";"),
        ("x < 5 and y > 3", "x < 5 and y > 3"),
        ("do<!-- <div> -->ne", "done"),
        ('<a title="a > b">done</a>', "done"),
        ("<![ done", "<![ done"),
    ],
    ids=[
        "wrapped tag",
        "spaces in a tag",
        "open quote",
        "endless entity",
        "signs",
        "comment",
        "quoted sign",
        "section",
    ],
)
def test_odd_markup_in_a_telegram_page_loses_no_words(written, text):
    assert imported(PAGE.replace(">done<", f">{written}<"))[-1].text == text


def test_a_padded_tag_in_a_telegram_page_takes_little_memory_and_padded_words_stay():
    words, padding = f"all{' ' * 300}done", " " * 256_000
    page = PAGE.replace('<div class="text">done', f'<div{padding}class="text">{words}')
    imported(PAGE)
    tracemalloc.start()
    try:
        assert imported(page)[-1].text == words
        assert tracemalloc.get_traced_memory()[1] < 20 * len(padding)
    finally:
        tracemalloc.stop()
