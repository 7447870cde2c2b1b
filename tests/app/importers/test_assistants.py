import json

import pytest

from tests.app.importers.exports import (
    MONDAY,
    chatgpt_conversation,
    chatgpt_node,
    claude_conversation,
    claude_message,
    turns,
)
from tests.app.importers.reading import imported, said, zipped


def test_chatgpt_gives_the_branch_that_the_app_shows():
    conversation = chatgpt_conversation(
        chatgpt_node("s", "root", "system", "Be brief."),
        chatgpt_node("h", "s", "user", "About me", metadata={"is_visually_hidden_from_conversation": True}),
        chatgpt_node("old", "h", "user", "rye?"),
        chatgpt_node("q", "h", "user", {"content_type": "image_asset_pointer"}, "spelt?", second=9),
        chatgpt_node("call", "q", "assistant", "search(spelt)", recipient="web"),
        chatgpt_node("t", "call", "tool", "results"),
        chatgpt_node("think", "t", "assistant", content={"content_type": "thoughts"}),
        chatgpt_node("a", "think", "assistant", "Yes. \ue200cite\ue202turn0search1\ue201", second=8),
    )
    question, answer = imported(json.dumps(conversation), me=("Ada",))
    assert (question.role, question.speaker, question.text) == ("user", "Ada", "spelt?")
    assert (answer.role, answer.text, answer.reply_to) == ("assistant", "Yes.", question.id)


def test_conversations_are_folded_oldest_first_and_equal_titles_are_two_threads():
    newer = chatgpt_conversation(
        chatgpt_node("m", "root", "user", "baked", second=99), create_time=MONDAY + 99
    )
    older = chatgpt_conversation(chatgpt_node("m", "root", "user", "bake", create_time=None), key="c2")
    files = {"conversations-000.json": [newer], "conversations-001.json": [older], "user.json": {"id": "u"}}
    page = f"<html>\n<script>\nvar data = {json.dumps([older])}\n</script>"
    first, second = imported(zipped(files | {"chat.html": page}))
    assert (first.text, first.at.timestamp(), second.text) == ("bake", MONDAY, "baked")
    assert (first.id != second.id, first.thread != second.thread) == (True, True)


def test_claude_leaves_out_thinking_and_tools():
    blocks = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": " Rye."}, {"type": "tool_use"}]
    conversation = claude_conversation(
        claude_message("q", "human", "Which flour?", content=[]),
        claude_message("a", "assistant", "hm Rye. [tool]", content=blocks),
        claude_message("r", "human", "", content=[{"type": "tool_result", "content": "done"}]),
    )
    assert said(json.dumps([claude_conversation(), conversation])) == [
        ("user", None, "Which flour?"),
        ("assistant", "Claude", "Rye."),
    ]


def test_claude_gives_the_shown_branch_where_it_is_named():
    messages = [
        claude_message(name, sender, name, parent_message_uuid=parent)
        for name, sender, parent in [
            ("q", "human", "0"),
            ("old", "assistant", "q"),
            ("new", "assistant", "q"),
        ]
    ]
    conversation = claude_conversation(*messages, current_leaf_message_uuid="new")
    assert [event.text for event in imported(json.dumps(conversation))] == ["q", "new"]


MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "name": "ada", "content": [{"type": "text", "text": "Rye?"}, {"type": "image_url"}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "content": "42"},
    {"role": "assistant", "content": "Yes."},
]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(MESSAGES),
        json.dumps([MESSAGES]),
        json.dumps({"model": "any", "messages": MESSAGES}),
        json.dumps({"conversations": [{"messages": MESSAGES}]}),
        "\n".join(map(json.dumps, MESSAGES)),
    ],
)
def test_a_message_list_in_any_wrapping(text):
    question, answer = imported(text)
    assert (question.speaker, question.text, question.at) == ("ada", "Rye?", None)
    assert (answer.role, answer.reply_to) == ("assistant", question.id)


def test_two_lists_that_open_alike_are_two_threads():
    events = imported("\n".join(json.dumps({"messages": turns("hi", text)}) for text in "ab"))
    assert [event.text for event in events] == ["hi", "a", "hi", "b"]
    assert (len({event.id for event in events}), len({event.thread for event in events})) == (4, 2)


def test_a_message_lists_times_are_used():
    (event,) = imported(json.dumps([{"role": "user", "content": "hi", "timestamp": MONDAY * 1000}]))
    assert event.at.timestamp() == MONDAY


def test_an_event_with_a_misnamed_field_is_not_taken_for_a_message_list():
    (reason,) = imported('{"role": "user", "content": "hi", "type": "chat"}')
    assert "'text' is missing" in reason
