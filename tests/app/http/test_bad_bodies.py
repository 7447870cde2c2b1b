"""A request that will be refused is refused before it costs much."""

import json
import socket
from contextlib import suppress

import pytest
from pydantic import ValidationError

from nucleate.http import bodies, problems
from nucleate.operations import OPERATIONS
from nucleate.schemas import InvalidEventError
from nucleate.schemas.decoding import EVENTS, decode
from tests.app.http.serving import bearer, said, serving

UNKNOWN = {f"f{number}": 1 for number in range(20_000)}
PADDING = " " * 70_000


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    with serving(data=tmp_path_factory.mktemp("keyed")) as site:
        site.keys = {access: site.key(access, "ada") for access in ("calendar", "read", "write")}
        site.http.headers.update(bearer(site.keys["write"]))
        yield site


def connected(site):
    return socket.create_connection(("127.0.0.1", site.http.base_url.port), timeout=10)


def status_without_sending_the_body(site, path, access):
    with connected(site) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {site.keys[access]}\r\n"
        connection.sendall(f"{head}Content-Length: 1000\r\n\r\n".encode())
        return int(connection.recv(100).split()[1])


def test_access_is_checked_before_any_body_is_read(keyed):
    posts = [each for each in OPERATIONS if each.kind != "read"]
    asked = [(f"/v1/{each.name}?space=ada", "read" if each.writes({}) else "calendar") for each in posts]
    asked += [(f"/v1/{each.name}?space=bob", "write") for each in posts]
    asked += [(f"/v1/{name}?space=ada", "read") for name in ("publish", "send", "restore")]
    asked += [("/mcp?space=ada", "calendar"), ("/mcp?space=bob", "write")]
    assert {each: status_without_sending_the_body(keyed, *each) for each in asked} == dict.fromkeys(
        asked, 403
    )


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/v1/recall", UNKNOWN, 422),
        ("/v1/configure", {"profile": UNKNOWN}, 422),
        ("/v1/recall", {"query": "tea", "tags": [[]] * 60_000}, 422),
        ("/v1/publish", said("ada", data=[0] * 300_000), 413),
        ("/v1/send", [said("ada", data=[0] * 300_000)], 413),
        ("/v1/publish", [[]] * 100_000, 422),
        ("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"arguments": UNKNOWN}}, 422),
    ],
    ids=range(7),
)
def test_an_oversized_body_is_refused_unparsed(keyed, monkeypatch, path, body, status):
    sizes, parse = [], bodies.from_json
    monkeypatch.setattr(
        bodies, "from_json", lambda text, **how: sizes.append(len(text)) or parse(text, **how)
    )
    answer = keyed.http.post(path, params={"space": "ada"}, json=body)
    assert (answer.status_code, len(answer.content) < 300, sum(sizes) < 10) == (status, True, True)


def test_a_long_list_is_validated_up_to_its_first_fault(keyed, monkeypatch):
    counts, explain = [], problems._invalid
    monkeypatch.setattr(
        problems, "_invalid", lambda error: counts.append(len(error.errors())) or explain(error)
    )
    answer = keyed.http.post("/v1/recall?space=ada", json={"query": "tea", "tags": [1] * 50_000})
    assert (answer.json()["field"], counts) == ("tags", [2])


def test_punctuation_in_text_is_not_counted(keyed):
    assert keyed.http.post("/v1/recall?space=ada", json={"query": '":,[{\\' * 2000}).status_code == 200


def test_a_large_list_of_events_is_read_as_a_small_one_is(keyed):
    def send(body):
        return keyed.http.post("/v1/publish", content=body)

    one, two = (json.dumps(said("ada", 'a "],[{" \\', id=name, meta={"a": [1, {}]})) for name in "12")
    assert send(f"\ufeff [{one},{PADDING}{two} ]\n").json()["accepted"] == ["1", "2"]
    assert send(f"{one}{PADDING}").json()["repeated"] == ["1"]
    assert send(f"[{PADDING}]").json()["accepted"] == []
    assert send(f"[{one},{PADDING}{{}}]").json()["field"] == "events[1].type"
    new = json.dumps(said("ada", id="3"))
    for broken in (
        f"[{new}",
        f"[{new},]",
        f"[{new}}}",
        f"[{new}] 1",
        f"[{new} {new}]",
        f"{new},",
        "[" * 9999,
    ):
        assert send(PADDING + broken).status_code == 400, broken[:80]
    assert send(new).json()["accepted"] == ["3"]


def test_endless_headers_are_refused(keyed):
    with connected(keyed) as connection, suppress(ConnectionError):
        connection.sendall(b"GET /healthz HTTP/1.1\r\n" + b"a: %s\r\n" % (b"b" * 1000) * 600)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_a_record_of_kafka_or_a_file_is_validated_up_to_its_first_faults(monkeypatch):
    counts, validate = [], EVENTS.validate_python

    def counting(fields):
        try:
            return validate(fields)
        except ValidationError as error:
            counts.append(error.error_count())
            raise

    monkeypatch.setattr(EVENTS, "validate_python", counting)
    entry = {"type": "calendar", "space": "ada", "uid": "u"}
    for fields, reason in (
        (UNKNOWN | said("ada"), "^'f0' is not a field"),
        (entry | {name: [None] * 9000 for name in ("rdates", "exdates", "attendees")}, "^'rdates'"),
        ({"type": "forget", "space": "ada", "events": [None] * 9000}, "^'events'"),
    ):
        with pytest.raises(InvalidEventError, match=reason):
            decode(json.dumps(fields).encode())
    assert max(counts) <= 3
    with pytest.raises(InvalidEventError, match="20,000 fields are unknown"):
        decode(json.dumps({"type": "configure", "space": "ada", "profile": UNKNOWN}).encode())
