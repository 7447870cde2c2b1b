import json

import pytest

from nucleate.importers import SourceError
from tests.app.importers.reading import chat, events, outline, read

A, B = chat('a "}]'), chat("b")
BOTH = [json.loads(A), json.loads(B)]


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize(
    "document", [BOTH, {"events": BOTH}, {"about": {"events": [1]}, "Events": BOTH, "n": 2}]
)
def test_a_list_of_events_reads_like_its_lines(document, indent):
    assert events(json.dumps(document, indent=indent).encode("utf-16")) == events(f"{A}\n{B}")


def test_pretty_printed_events_may_follow_each_other():
    assert outline(json.dumps(BOTH[1], indent=2)) == [(1, "b")]
    assert outline("\n".join(json.dumps(one, indent=2) for one in BOTH)) == [(1, 'a "}]'), (6, "b")]


def test_an_event_that_mentions_events_is_no_document():
    (event,) = events('{"type": "activity", "text": "t", "data": {"events": [1]}}', space="ada")
    assert event.data == {"events": [1]}


def test_the_documents_zone_is_a_default_wherever_it_stands():
    (event,) = events(
        f'{{"events": [{chat("a", at="2025-06-09T10:00")}], "timezone": "Asia/Tokyo"}}', timezone="UTC"
    )
    assert event.at.isoformat() == "2025-06-09T10:00:00+09:00"


@pytest.mark.parametrize("frame", ["[\n%s\n]", '{"events": [\n%s\n]}'])
@pytest.mark.parametrize(
    ("bad", "code"),
    [
        ('{"type": "activity", "space": "ada", "text": "", "data": NaN}', "not_json"),
        (r'{"type": "chat", "space": "ada", "text": "\ud83e"}', "not_unicode"),
        ('{"data": ' + "[" * 5000 + "]" * 5000 + "}", "too_deep"),
        (chat("x" * 600_000), "too_large"),
        ('{"type": "chat", "text": "no closing quote}', "not_json"),
        ('{"type": "chat", "text": "no closing brace"', "not_json"),
        ('{"type": "chat", "tags": ["no closing bracket"}', "not_json"),
        ("null", "invalid"),
    ],
    ids=range(8),
)
def test_a_bad_element_rejects_only_itself(frame, bad, code):
    # Python writes NaN, and hands drop quotes. ijson stops at either, so lists of events do not use it.
    assert outline(frame % f"{B},\n{bad},\n{B}") == [(2, "b"), (3, code), (4, "b")]
    assert outline(frame % f"{bad},\n{B}") == [(2, code), (3, "b")]


def test_a_syntax_error_names_the_line_of_the_file():
    _, found = read(f'[\n{B},\n{{\n"type": "chat",\n"text": oops\n}}]')
    assert found.origin == "sample:3"
    assert "line 5 " in str(found.event)


@pytest.mark.parametrize("end", ["", ",", ',\n{"type": "ch', "]"])
def test_a_cut_document_gives_what_it_has_and_reports_the_cut_once(end):
    assert [what for _, what in outline(f'{{"events": [\n{B}{end}')] == ["b", "not_json"]


def test_text_around_a_document_is_reported_and_comments_are_not():
    assert outline(f"My export\n// June\n[{B}]\nThe end") == [(1, "not_json"), (3, "b"), (4, "not_json")]


def test_a_document_past_the_limit_names_the_way_out(monkeypatch):
    monkeypatch.setattr("nucleate.importers.events.DOCUMENT_BYTES", 2**20)
    with pytest.raises(SourceError, match=r"sample: .* at most 1 MiB; .* JSON Lines"):
        read("[\n" + f"{B},\n" * 50_000 + "]")
