import json

import pytest
from typer.testing import CliRunner

from nucleate import Client, ServerError, Settings
from nucleate.cli.main import app
from nucleate.http.documents import openapi
from nucleate.http.server import HttpServer
from nucleate.operations import OPERATIONS
from nucleate.settings import SettingsError
from tests.app.http.serving import bearer, events_in, said, serving
from tests.commands import eventually

ADMIN = "a key for every space"
SAMPLES = {"start": "2025-01-01", "end": "2025-02-01", "kind": "events", "poles": ["a", "b"], "boolean": True}
WITHOUT_A_SPACE = {"/v1/key", "/v1/spaces"}
READING_POSTS = {each.name for each in OPERATIONS if not each.writes({})}


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    with serving(data=tmp_path_factory.mktemp("keyed"), server_key=ADMIN) as site:
        with Client(site.url, ADMIN) as owner:
            owner.publish([said("ada"), said("tom", "I need to buy milk")])
        yield site


def well_formed(site):
    """A request for Ada's space to every route that the server describes."""
    document = openapi(site.server.app)

    def sample(name, schema):
        return SAMPLES.get(name) or SAMPLES.get(schema.get("type")) or schema.get("enum", ["ada"])[0]

    for path, methods in document["paths"].items():
        for method, route in methods.items() if path.startswith("/v1") else ():
            wanted = [
                each for each in route.get("parameters", []) if each["required"] or each["name"] == "space"
            ]
            query, body = {each["name"]: sample(each["name"], each["schema"]) for each in wanted}, None
            content = route.get("requestBody", {}).get("content", {}).get("application/json", {})
            if reference := content.get("schema", {}).get("$ref"):
                model = document["components"]["schemas"][reference.rpartition("/")[2]]
                body = {name: sample(name, model["properties"][name]) for name in model.get("required", [])}
            if path in ("/v1/publish", "/v1/send"):
                body = [said("tom"), said("ada")]
            yield method, path, {"params": query, "json": body}


def status(site, key, method, path, options):
    with site.http.stream(method, path, headers=bearer(key) if key else {}, **options) as answer:
        return answer.status_code


def test_no_route_opens_a_space_to_the_wrong_key(keyed):
    toms, reader, calendar = keyed.key("write", "tom"), keyed.key("read"), keyed.key("calendar", "ada")
    with Client(keyed.url, ADMIN) as owner:
        before, requests = owner.spaces(), list(well_formed(keyed))
        assert len(requests) > 50
        for method, path, options in requests:
            got = [
                status(keyed, key, method, path, options)
                for key in (None, "nk_guess", toms, reader, calendar)
            ]
            reads = method == "get" or path.removeprefix("/v1/") in READING_POSTS
            assert got == [
                401,
                401,
                200 if path in WITHOUT_A_SPACE else 403,
                200 if reads else 403,
                200 if path in ("/v1/key", "/v1/calendar.ics") else 403,
            ], path
        assert owner.spaces() == before


def test_a_key_sees_only_its_own_spaces(keyed):
    with Client(keyed.url, keyed.key("write", "tom")) as tom:
        assert [each.name for each in tom.spaces()] == ["tom"]
        for all_spaces in (tom.enrichment, tom.enrich, tom.usage):
            with pytest.raises(ServerError, match="not for all spaces"):
                all_spaces()


def test_a_read_key_cannot_write_by_way_of_an_option(keyed):
    with Client(keyed.url, keyed.key("read", "ada")) as reader:
        for write in (
            lambda: reader.prompt("ada", "kettle", mark=True),
            lambda: reader.configure("ada", nudges=False),
        ):
            with pytest.raises(ServerError, match="write access"):
                write()


def test_only_a_calendar_key_may_ride_in_an_address(keyed):
    calendar, reader = keyed.key("calendar", "ada"), keyed.key("read", "ada")
    asked = [("calendar.ics", calendar), ("calendar.ics", reader), ("intents", reader)]
    got = [
        keyed.http.get(f"/v1/{path}", params={"space": "ada", "key": key}).status_code for path, key in asked
    ]
    assert got == [200, 403, 401]


def test_a_key_is_made_used_and_revoked_while_the_server_runs(tmp_path):
    def keys(*arguments):
        done = CliRunner().invoke(app, ["keys", *arguments, "--data", str(tmp_path)], catch_exceptions=False)
        return done.stdout.strip()

    with serving(data=tmp_path) as site:
        assert site.http.get("/v1/spaces").status_code == 200
        key = keys("create", "phone", "--space", "ada", "--access", "read")
        assert site.http.get("/v1/key", headers=bearer(key)).json()["spaces"] == ["ada"]
        assert not any(key.encode() in file.read_bytes() for file in tmp_path.iterdir())
        with site.http.stream("GET", "/v1/stream?space=ada", headers=bearer(key)) as answer:
            keys("revoke", "phone")
            assert len(list(events_in(answer))) == 1
        eventually(lambda: site.http.get("/v1/spaces", headers=bearer(key)).status_code == 401)
        assert site.http.get("/v1/spaces").status_code == 401, "revoking the last key must not open the door"
    assert [(each["name"], bool(each["revoked"])) for each in json.loads(keys("list", "--json"))] == [
        ("phone", True)
    ]


def test_without_keys_it_listens_only_on_loopback(tmp_path):
    with pytest.raises(SettingsError, match="nucleate keys create"):
        HttpServer(Settings(data=tmp_path), "0.0.0.0", 0)
