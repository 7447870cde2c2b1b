"""Metrics, health and logs, and the rules and the dashboard that rest on them."""

import json
import logging
import os
import re
import subprocess
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from infra.errors import MissingProgramsError
from infra.programs import PROMTOOL
from nucleate.cli.logs import JsonLines, TextLines
from nucleate.streams.kafka import health
from nucleate.streams.kafka.health import serve_health
from tests.app.http.serving import bearer, serving
from tests.commands import eventually
from tests.logs import chat

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "infra/monitoring"
RULES = (FOLDER / "alerts.yml").read_text()
PANELS = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]


@pytest.fixture(scope="module")
def promtool():
    try:
        path = PROMTOOL.path()
    except MissingProgramsError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))

    def run(*arguments, stdin=""):
        done = subprocess.run([path, *arguments], cwd=FOLDER, input=stdin, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def samples(text):
    return [each for family in text_string_to_metric_families(text) for each in family.samples]


def total(text, name, **labels):
    return sum(
        each.value for each in samples(text) if each.name == name and labels.items() <= each.labels.items()
    )


def test_each_alert_fires_on_its_fault_and_has_a_place_in_the_runbook(promtool, tmp_path):
    promtool("test", "rules", "alerts-test.yml")
    promtool("check", "config", "--syntax-only", "prometheus.yml")
    for page in (FOLDER / "alerts-test.yml", ROOT / "docs/operations.md"):
        assert set(re.findall(r"Nucleate[A-Z]\w+", page.read_text())) == set(
            re.findall(r"alert: (\w+)", RULES)
        )
    recorded = [{"record": f"panel:{number}", "expr": query} for number, query in enumerate(QUERIES)]
    (tmp_path / "panels.yml").write_text(json.dumps({"groups": [{"name": "panels", "rules": recorded}]}))
    promtool("check", "rules", tmp_path / "panels.yml")


def test_what_the_rules_and_the_dashboard_ask_for_is_served_and_names_no_space(rig, promtool):
    env = {"NUCLEATE_LOG_FORMAT": "json", "NUCLEATE_TIMERS": "true"}
    worker = rig.start_worker("--port", 0, env=env)
    url = f"http://127.0.0.1:{re.search(r'on port ([0-9]+)', worker.log.read_text())[1]}"
    assert [httpx.get(url + path).status_code for path in ("/healthz", "/readyz", "/")] == [200, 200, 404]
    settings = {name.removeprefix("NUCLEATE_").lower(): value for name, value in rig.env.items()}
    with serving(**settings) as site:
        site.client.publish([chat(f"zqx{number}", "I need to oil the zqxplum") for number in range(20)])
        rig.send("chat", [b"zqx{", chat("zqx0", "hello")])
        for path in ("/v1/context?space=zqx0", "/v1/intents?space=zqx1", "/zqx", "/v1/zqx"):
            site.http.get(path)
        eventually(lambda: total(httpx.get(f"{url}/metrics").text, "nucleate_events_total") == 21)
        of_worker, of_server = httpx.get(f"{url}/metrics").text, site.http.get("/metrics").text
    assert total(of_worker, "nucleate_rejects_total", code="not_json") == 1
    assert total(of_worker, "nucleate_signals_total", type="intent.crystallized") == 20
    assert total(of_worker, "nucleate_worker_ready") == 1
    assert total(of_server, "nucleate_backend_up") == 3
    assert total(of_server, "nucleate_http_requests_total", route="/v1/intents", status="200") >= 1

    served = samples(of_worker) + samples(of_server)
    for query in [*QUERIES, *re.findall(r"expr: (.*)", RULES)]:
        names = set(re.findall(r"\b(?:nucleate|process)_\w+", query))
        assert names <= {each.name for each in served}, query
        grouped = re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query)))
        labels = {label for each in served if each.name in names for label in each.labels}
        assert {*grouped, *re.findall(r'(\w+)=~?"', query)} <= labels | {"job"}, query
    for text in (of_worker, of_server):
        promtool("check", "metrics", stdin=text)
    lines = worker.log.read_text().splitlines()
    assert {"time", "level", "logger", "message"} == {name for line in lines for name in json.loads(line)}
    assert "zqx" not in of_worker + of_server + "".join(lines)


def test_the_servers_metrics_need_a_key_for_every_space(tmp_path):
    with serving(data=tmp_path) as site:
        keys = [site.key("read"), site.key("read", "ada")]
        assert [site.http.get("/metrics", headers=bearer(key)).status_code for key in keys] == [200, 403]
        assert site.http.get("/metrics").status_code == 401


def test_a_worker_that_stalls_is_first_not_ready_and_then_not_healthy():
    status = health.HealthStatus()
    with (
        serve_health("127.0.0.1", 0, status) as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}") as http,
    ):

        def answers():
            return [http.get(path).status_code for path in ("/healthz", "/readyz")]

        assert answers() == [200, 503]
        for age, expected in (
            (0, [200, 200]),
            (health.READY_SECONDS, [200, 503]),
            (health.STALL_SECONDS, [503, 503]),
        ):
            status.ready_at = status.alive_at = health.time.monotonic() - age
            assert answers() == expected


@pytest.mark.parametrize("lines", [JsonLines, TextLines])
def test_the_log_says_where_an_error_arose_and_not_what_it_quoted(lines):
    with pytest.raises(ValueError, match="zqx") as caught:
        int("zqx")
    trace = (ValueError, caught.value, caught.tb)
    written = lines().format(
        logging.LogRecord("nucleate", 40, "", 0, "It failed: %s", (caught.value,), trace)
    )
    assert "It failed: ValueError" in written
    assert Path(__file__).name in written
    assert "zqx" not in written
