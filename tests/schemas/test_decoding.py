import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.schemas import Chat, InvalidEventError, limits
from nucleate.schemas.decoding import decode, validate
from nucleate.schemas.documents import CONTRACTS, json_schema

GOOD = {"type": "chat", "space": "ada", "text": "hello"}


def record(**fields):
    return json.dumps(GOOD | fields).encode()


def nested(levels):
    return json.loads("[" * levels + "]" * levels)


@pytest.mark.parametrize(
    ("bad", "code", "named"),
    [
        (None, "empty", "no value"),
        (b'{"type": "chat",', "not_json", "column"),
        (b"null", "invalid", "not null"),
        (b"[1]", "invalid", "not a list"),
        (b'{"text": "caf\xe9"}', "not_unicode", "byte 13"),
        (record(type="telegram"), "invalid", "unknown type 'telegram'"),
        (b'{"type": "chat", "text": "hello"}', "invalid", "'space' is missing"),
        (record(meta={"n": float("nan")}), "not_json", "NaN"),
        (record(text="buy twine \ud83e"), "not_unicode", "lone surrogate"),
        (record(text="x" * limits.EVENT_BYTES), "too_large", "512 KiB"),
        (record(meta={"deep": nested(31)}), "too_deep", "32 levels"),
        (b"[" * 100_000, "too_deep", "32 levels"),
        (record(space="s" * 129), "invalid", "128 characters"),
        (record(space="a\nb"), "invalid", "control character"),
        (record(timestamp="2025-01-01T00:00Z"), "invalid", "'timestamp' is not a field"),
        (record(at="2025-06-09 20:30"), "invalid", "has no offset"),
        (record(at="03/04/2025 10:00 UTC"), "invalid", "day/month or month/day"),
        (record(timezone="Mars/Olympus"), "invalid", "not an IANA time zone"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_refused_with_its_cause(bad, code, named):
    with pytest.raises(InvalidEventError, match=named) as refusal:
        decode(bad)
    assert refusal.value.code == code


def test_what_is_just_inside_the_limits_is_taken():
    event = decode(record(space="s" * 128, text="x" * 500_000, meta={"deep": nested(30)}))
    assert len(event.text) == 500_000


def test_a_dict_is_held_to_the_same_limits_as_a_record():
    circular = {}
    circular["self"] = circular
    for fields in ({"text": "buy twine \ud83e"}, {"meta": circular}, {"text": "é" * 300_000}):
        with pytest.raises(InvalidEventError):
            validate(GOOD | fields)


@pytest.mark.parametrize(
    "spelling",
    [
        {"at": "2025-06-09T20:30:00Z"},
        {"at": "2025-06-09 22:30+02:00"},
        {"at": "Mon, 9 Jun 2025 22:30:00 GMT+2"},
        {"at": 1749501000},
        {"at": 1749501000000},
        {"at": "2025-06-10 08:30", "timezone": "pacific/auckland"},
    ],
)
def test_spellings_of_one_moment_agree(spelling):
    assert decode(record(**spelling)).at == datetime(2025, 6, 9, 20, 30, tzinfo=UTC)


def test_letter_case_nulls_and_a_bom_are_forgiven():
    untidy = b'\xef\xbb\xbf{"Type": "CHAT", "Space": "ada", "TEXT": "hello", "role": null}'
    assert decode(untidy) == Chat(space="ada", text="hello")


def test_a_cloudevents_envelope_supplies_what_its_event_lacks():
    envelope = {"specversion": "1.0", "type": "com.example.chat", "id": "e1", "subject": "ada"}
    assert validate(envelope | {"data": {"text": "hello"}}) == Chat(space="ada", id="e1", text="hello")


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(list(Chat.model_fields)), values, max_size=2))
def test_any_fields_are_refused_or_survive_being_stored(fields):
    try:
        event = validate(GOOD | fields)
    except InvalidEventError:
        return
    assert decode(event.canonical().encode()) == event


@pytest.mark.parametrize("name", CONTRACTS)
def test_every_contract_has_a_json_schema(name):
    assert json.loads(json.dumps(json_schema(name)))["title"]


def test_the_event_schema_requires_what_the_decoder_does():
    assert json_schema("event")["$defs"]["Chat"]["required"] == ["type", "space", "text"]
