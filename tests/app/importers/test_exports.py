"""What holds for the JSON of every app."""

import json
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.importers import SourceError, read_events, spool
from tests.app.importers.exports import APPS, each_app, telegram_chat, telegram_message
from tests.app.importers.reading import imported
from tests.app.importers.test_json_lines import Trickle

TEXTS = ["crème 🍮\n\nfor two", "ok", "ok"]


@pytest.fixture(params=APPS)
def app(request):
    return request.param


def test_a_longer_export_begins_with_the_same_events(app):
    first, later = (imported(json.dumps(each_app(*texts)[app])) for texts in (TEXTS, [*TEXTS, "bye"]))
    assert [event.text for event in first] == TEXTS
    assert later[:-1] == first
    assert len({event.id for event in later}) == len(later)
    assert {(*event.tags, bool(event.thread)) for event in later} == {(app, True)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_reads_alike_however_it_was_saved_and_arrives(app, encoding):
    export = each_app(*TEXTS)[app]
    text = "My export\n\n" + json.dumps(export, indent=2, sort_keys=True, ensure_ascii=False)
    data = text.replace("\n", "\r\n\r\n").encode(encoding)
    trickled = read_events(Trickle(bytes([byte]) for byte in data), "sample", timezone="UTC")
    assert [one.event for one in trickled] == imported(data) == imported(json.dumps(export))


def test_half_an_emoji_does_not_cost_the_message(app):
    # Apps leave such halves when they shorten a text. ijson's C backend would give "twine ?".
    assert imported(json.dumps(each_app("twine \ud83e")[app]))[0].text == "twine \ufffd"


def test_an_overlong_message_is_split(app):
    events = imported(json.dumps(each_app("many words " * 100_000)[app]))
    assert sum(len(event.text.split()) for event in events) == 200_000


def test_a_cut_anywhere_is_reported(app):
    text = json.dumps(each_app(*TEXTS)[app])
    for end in range(text.index('"ok"'), len(text)):
        with pytest.raises(SourceError, match="cut off"):
            imported(text[:end])


def test_the_messages_before_a_syntax_error_go_in():
    text = json.dumps(each_app("a", "b")["telegram"], indent=1).replace('"b"', "b")
    found = read_events(Trickle([text.encode()]), "sample")
    assert next(found).event.text == "a"
    with pytest.raises(SourceError, match="sample: not JSON on line 22"):
        next(found)


@pytest.mark.parametrize("bad", ["NaN", "[1,]", '"a\tb"', "1" * 5000], ids=["NaN", "comma", "tab", "number"])
def test_what_is_not_json_is_named_by_its_line_and_the_messages_before_it_go_in(bad):
    text = json.dumps(each_app("a", "b")["telegram"], indent=1).replace('"b"', bad)
    found = read_events(Trickle([text.encode()]), "sample")
    assert next(found).event.text == "a"
    with pytest.raises(SourceError, match=r"not JSON on line 22: .*mend it"):
        next(found)


def test_an_export_may_stand_in_a_markdown_fence(app):
    text = json.dumps(each_app(*TEXTS)[app], indent=1)
    assert imported(f"```json\n{text}\n```\n") == imported(text)


def test_a_bad_message_rejects_only_itself():
    chat = telegram_chat(None, telegram_message(1, "a", date_unixtime="soon"), telegram_message(2, "b"))
    no_object, no_time, good = imported(json.dumps(chat))
    assert ("JSON object" in no_object, "'date_unixtime'" in no_time, good.text) == (True, True, "b")


def test_another_apps_messages_are_an_unknown_format():
    with pytest.raises(SourceError, match="unknown format"):
        imported('{"messages": [{"sender_name": "Bo", "content": "hi"}]}')


def test_a_large_export_is_not_held_in_memory(monkeypatch):
    monkeypatch.setattr(spool, "MEMORY_BYTES", 2**20)
    record = json.dumps(telegram_message(1, "word " * 4000)).encode() + b","
    imported(json.dumps(each_app("a")["telegram"]))
    tracemalloc.start()
    try:
        count = sum(
            1 for _ in read_events(Trickle([b'{"messages": [', *[record] * 999, record[:-1] + b"]}"]), "-")
        )
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == 1000
    assert peak < 5_000_000


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


ODD = [None, True, -1, 1e300, float("nan"), "", "\ud83e", "x" * 2000, [], [[]], {}, {"a": {}}, "root", "m1"]


@settings(deadline=None, max_examples=1000, derandomize=True)
@given(st.sampled_from(APPS), st.integers(0, 100), st.sampled_from(ODD))
def test_a_field_of_any_type_is_never_a_crash(app, place, odd):
    export = json.loads(json.dumps(each_app("a", "b")[app]))
    every = list(slots(export))
    holder, key = every[place % len(every)]
    holder[key] = odd
    with suppress(SourceError):
        imported(json.dumps(export))


@pytest.mark.parametrize("depth", [600, 100_000])
def test_deep_nesting_is_never_a_crash(depth):
    text = json.dumps(each_app("a", "deep")["telegram"]).replace('"deep"', "[" * depth + "]" * depth)
    with suppress(SourceError):
        imported(text)
