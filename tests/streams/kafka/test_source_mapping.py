"""A team's own JSON, read by a [[source]]."""

import json
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from nucleate import Settings
from nucleate.cli.main import app
from nucleate.schemas import Reject
from nucleate.settings import SettingsError
from nucleate.streams.kafka.routing import KafkaRecord, Router
from tests.streams.kafka.support_topic import record, source

PARTITION = "support.messages:2"
SENT = datetime(2025, 6, 9, 9, tzinfo=UTC)


@pytest.fixture
def configure(tmp_path, monkeypatch):
    def write(text):
        (tmp_path / "nucleate.toml").write_text(text)
        return Settings()

    monkeypatch.setenv("NUCLEATE_CONFIG", str(tmp_path / "nucleate.toml"))
    return write


@pytest.fixture
def route(configure):
    def routed(value, text=None, key=None, headers=()):
        router = Router("nucleate.events", 4, configure(text or source()).source)
        return router.route(KafkaRecord(PARTITION, 17, 1_750_000_000_000, value, headers, key))

    return routed


def test_a_record_is_mapped_by_paths_maps_and_templates_and_named_by_its_place(route):
    labels = [{"name": "billing"}, {}, {"name": 2025}]
    forwarded = route(
        record("", subject="Refund", labels=labels, ticket=[1], sent=SENT.isoformat()), key=b"t-9"
    )
    assert (forwarded.topic, forwarded.space) == ("nucleate.events", "customer-7")
    assert json.loads(forwarded.value) == {
        "type": "chat",
        "space": "customer-7",
        "id": f"{PARTITION}:17@1750000000000",
        "at": "2025-06-09T09:00:00Z",
        "text": "Refund",
        "speaker": "Ada",
        "thread": "t-9",
        "tags": ["billing", "2025"],
        "meta": {"ticket": [1]},
    }


@pytest.mark.parametrize(
    "sent", [1749459600, "1749459600.000000", 1749459600 * 10**3, "1749459600" + "0" * 9]
)
def test_times_are_read_in_any_unit(route, sent):
    assert datetime.fromisoformat(json.loads(route(record("hi", sent=sent)).value)["at"]) == SENT


def test_what_the_filter_leaves_out_is_neither_an_event_nor_a_reject(route):
    assert route(record("typing", kind="presence")) is None
    assert route(record("beep", author={"bot": True})) is None
    assert route(record("hello", author={"bot": False})).space == "customer-7"


def test_the_first_source_of_a_topic_whose_filter_fits_takes_the_record(route):
    logs = """[[source]]
        topic = "support.messages"
        type = "activity"
        filter."$headers.app" = { exists = true }
        fields = { space = { value = "ops" }, text = "{log.level}: {lines[-1]}", data = "$" }
    """
    line = {"log.level": "ERROR", "lines": ["a", "disk full"]}
    event = json.loads(route(json.dumps(line).encode(), source() + logs, headers=[("app", b"api")]).value)
    assert (event["space"], event["text"], event["data"]) == ("ops", "ERROR: disk full", line)
    assert json.loads(route(record("hi"), source() + logs, headers=[("app", b"api")]).value)["type"] == "chat"


@pytest.mark.parametrize(
    ("value", "code", "reason"),
    [
        (None, "empty", "no value"),
        (b'{"kind": ', "not_json", "not JSON"),
        (b"caf\xe9", "not_json", "not JSON"),
        (b"[" * 5000, "not_json", "recursion"),
        (record("hi", customer=None), "invalid", "'space': the record has nothing at customer-{customer.id}"),
        (record(None), "invalid", "nothing at body.text or subject"),
        (record({"rich": 1}), "invalid", "'text' (from body.text or subject)"),
        (record("hi", author={"kind": "admin"}), "invalid", "author.kind is 'admin', which its map lacks"),
        (record("hi", sent="3/4/2025"), "invalid", "'at' (from sent)"),
        (record("x" * 600_000), "too_large", "512 KiB"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_an_unmappable_record_is_rejected_with_its_place_and_the_path(route, value, code, reason):
    reject = Reject.model_validate_json(route(value).body)
    assert (reject.origin, reject.code) == (f"{PARTITION}:17", code)
    assert reason in reject.reason


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('start = "beginning"', 'type = "erase"', "source #1.type"),
        ("speaker =", "author =", "no field 'author'"),
        ('text = ["body.text", "subject"]', "", "where to find text"),
        ('"sent"', '"sent..at"', "source #1.fields.at.path"),
        ('"sent"', '{ path = "sent", value = 1 }', "one of path, template and value"),
        ("[source.filter]", "[source.filters]", "source #1.filters"),
        ("not = true", "equals = false", "source #1.filter"),
    ],
)
def test_a_mistake_in_the_file_is_named(configure, old, new, said):
    with pytest.raises(SettingsError, match=said):
        configure(source().replace(old, new))


def test_checking_shows_events_and_intents_and_writes_nothing(configure, tmp_path):
    data, samples = tmp_path / "data", tmp_path / "samples.jsonl"
    configure(source())
    errand = record("I need to return the \x1b[31mrouter by Friday", sent=SENT.isoformat())
    samples.write_bytes(b"\n".join([errand, record("", kind="presence"), b"{"]))

    def check(*options):
        command = ["source", "check", "--file", str(samples), *options]
        return CliRunner().invoke(app, command, env={"NUCLEATE_DATA": str(data)})

    (trial,) = json.loads(check("--json").stdout)
    assert [each["outcome"] for each in trial["records"]] == ["accepted", "filtered", "rejected"]
    assert trial["intents"]["customer-7"][0]["due"].startswith("2025-06-13")
    shown = check()
    assert (shown.exit_code, check("--limit", "2").exit_code) == (1, 0)
    assert "1 accepted, 1 filtered, 1 rejected" in shown.stdout
    assert "\x1b" not in shown.stdout
    samples.write_text(json.dumps([json.loads(errand)] * 2, indent=2), "utf-16")
    assert "2 accepted" in check().stdout
    assert not data.exists()
