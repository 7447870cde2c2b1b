"""What both stores promise, plain and encrypted."""

from contextlib import closing

import pytest

from nucleate.graph.core.ids import ARCHIVE_PREFIX
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.node import EdgeKey
from nucleate.graph.store.base import FORMAT_VERSION
from nucleate.graph.store.encryption.cipher import Cipher
from nucleate.graph.store.encryption.store import EncryptedStore
from nucleate.graph.store.errors import FencedError, RefusedError, StoreError
from nucleate.graph.store.neo4j import Neo4jStore
from nucleate.graph.store.rows import (
    Commit,
    Cursor,
    EdgeRow,
    EventRow,
    NodeRow,
    PendingOutbox,
    PublishedOutbox,
    RejectRow,
    SignalRow,
    SpaceWrite,
    StoredDigest,
)
from nucleate.graph.store.sqlite import SqliteStore
from tests.streams.kafka.rig import neo4j_address, wipe

HOSTILE = "'\"`}) DETACH DELETE n; DROP TABLE events; -- $in \\u0041 % _ * 🦜"


@pytest.fixture(params=["plain", "encrypted"])
def wrap(request):
    cipher = Cipher(bytes(32))
    return closing if request.param == "plain" else lambda store: closing(EncryptedStore(store, cipher))


@pytest.fixture(params=["sqlite", pytest.param("neo4j", marks=pytest.mark.cluster)])
def reopen(request, tmp_path, wrap):
    if request.param == "sqlite":
        return lambda: wrap(SqliteStore(tmp_path / "store.sqlite"))
    servers = request.getfixturevalue("servers")
    wipe(servers)
    return lambda: wrap(Neo4jStore(neo4j_address(servers)))


@pytest.fixture
def store(reopen):
    with reopen() as opened:
        yield opened


def event(position, text="hello"):
    return EventRow(position, f"e-{position}", f"id{position}", "digest", "now", "here", text, "then", text)


def node(node_id, **fields):
    return NodeRow(node_id, "concept", 1, fields)


def edge(source, target, weight=0.5, kind="GROUNDS"):
    return EdgeRow(source, kind, target, weight, 1)


def signal(seq, space="ada"):
    return SignalRow(space, seq, "intent.done", f"body {seq}")


def signals(count):
    return [signal(seq) for seq in range(1, count + 1)]


def write(store, space="ada", now=100.0, **parts):
    (meta,) = store.metas([space]) or [SpaceMeta(name=space)]
    store.commit(Commit(now, [SpaceWrite(meta, **parts)]))


def test_a_commit_comes_back_whole_after_reopening(reopen):
    meta = SpaceMeta(name=HOSTILE, position=2, clock="2025-06-09T20:30:00+12:00", timezone="Pacific/Auckland")
    events, nodes = [event(1, HOSTILE), event(2, "nul \x00")], [node("c-1", title=HOSTILE), node("c-2")]
    edges = [edge("e-1", "c-1"), edge("c-1", "c-2", kind="RELATED_TO")]
    with reopen() as store:
        store.commit(Commit(0, [SpaceWrite(meta, None, events, nodes, edges, signals=[signal(1, HOSTILE)])]))
    with reopen() as store:
        assert store.metas() == [meta.model_copy(update={"version": 1})]
        assert store.events(HOSTILE, 0, 2) == events
        assert sorted(store.nodes(HOSTILE)) == nodes
        assert store.edges(HOSTILE, of_events=True) + store.edges(HOSTILE, of_events=False) == edges
        assert store.signals(HOSTILE, 0, 10) == [signal(1, HOSTILE)]


def test_fields_keep_their_types_and_their_order(store):
    fields = {
        "whole": 2**62,
        "fraction": 0.1 + 0.2,
        "flag": True,
        "empty": [],
        "words": ["b", "a"],
        "mixed": [1, 2.0, None, "x"],
        "weights": {"z": 1.0, "a": 5e-324},
    }
    write(store, nodes=[node("c-1", **fields)])
    (found,) = store.nodes("ada")
    assert {name: repr(found.fields[name]) for name in found.fields} == {
        name: repr(value) for name, value in fields.items()
    }


def test_a_node_or_an_edge_written_again_is_replaced(store):
    write(store, events=[event(1)], nodes=[node("c-1", old=1), node("c-2")], edges=[edge("c-1", "c-2")])
    write(store, nodes=[node("c-1", new=2)], edges=[edge("c-1", "c-2", 0.9), edge("e-1", "c-1")])
    write(store, edges=[edge("e-1", "c-1", 0.1)])
    assert store.nodes("ada", "c-1") == [node("c-1", new=2)]
    assert store.edges("ada", of_events=False) == [edge("c-1", "c-2", 0.9)]
    assert store.edges("ada", of_events=True) == [edge("e-1", "c-1", 0.1)]


def test_removing_a_node_takes_its_edges(store):
    edges = [
        edge("e-1", "c-1"),
        edge("c-1", "c-2"),
        edge("c-3", "c-1"),
        edge("c-2", "c-3"),
        edge("c-3", "c-2"),
    ]
    write(store, events=[event(1)], nodes=[node("c-1"), node("c-2"), node("c-3")], edges=edges)
    write(store, removed_nodes=["c-1"], removed_edges=[EdgeKey("c-3", "GROUNDS", "c-2")])
    assert store.edges("ada", of_events=True) + store.edges("ada", of_events=False) == [edge("c-2", "c-3")]
    assert len(store.nodes("ada")) == 2


def test_a_signal_keeps_the_time_of_its_commit(store):
    store.commit(Commit(12.5, [SpaceWrite(SpaceMeta(name="ada"), signals=signals(3))]))
    assert store.signal_times("ada", 1, 1) == {2: 12.5}
    assert store.signal_times("bob", 0, 9) == {}


def test_reads_select_what_they_name(store):
    nodes = [node("c-1", status="active"), node("c-2", status="active"), node("i-1", status="open")]
    edges = [edge("e-3", "c-1"), edge("e-1", "c-1"), edge("e-1", "c-1", kind="CAUSES"), edge("i-1", "c-1")]
    write(store, events=list(map(event, (1, 2, 3))), nodes=nodes, edges=edges, signals=signals(3))
    assert store.events("ada", 1, 2) == [event(2)]
    assert store.events_at("ada", [3, 1, 9]) == [event(1), event(3)]
    assert sorted(store.events_named("ada", ["e-3", "e-1", "e-9", "c-1"])) == [event(1), event(3)]
    assert store.events_named("bob", ["e-1"]) == []
    assert store.nodes("ada", "i-") == nodes[2:]
    assert len(store.nodes("ada", limit=2)) == 2
    assert store.count_by_status("ada", "c-") == {"active": 2}
    assert store.evidence("ada", ["c-1", "c-2"]) == {"c-1": [(1, "id1"), (3, "id3")], "c-2": []}
    assert store.signals("ada", 1, 1) == [signal(2)]
    assert store.known({"ada": ["e-1", "e-9"], "bob": ["e-1"]}) == {
        ("ada", "e-1"): StoredDigest("digest", "here")
    }


def test_edges_are_found_from_either_end(store):
    edges = [edge("c-1", "c-2", 0.25, "CAUSES"), edge("e-1", "c-1"), edge("e-1", "c-2"), edge("e-2", "c-2")]
    write(store, events=[event(1), event(2)], nodes=[node("c-1"), node("c-2")], edges=edges)
    assert sorted(store.edges_from("ada", ["e-1", "c-1", "c-9"])) == edges[:3]
    assert sorted(store.edges_to("ada", ["c-2", HOSTILE])) == [edges[0], *edges[2:]]
    assert store.edges_from("ada", ["c-2"]) == store.edges_from("ada", []) == store.edges_to("ada", []) == []


def test_the_archive_is_read_only_by_its_prefix(store):
    archive = [
        NodeRow(f"{ARCHIVE_PREFIX}{name}", "rewrite", 1, {}) for name in ("c-1:1", "c-1:2", "time-1:1")
    ]
    write(store, nodes=[node("c-1"), node("time-1"), *archive])
    assert sorted(store.nodes("ada")) == [node("c-1"), node("time-1")]
    assert sorted(store.nodes("ada", ARCHIVE_PREFIX)) == archive
    assert sorted(store.nodes("ada", f"{ARCHIVE_PREFIX}c-1")) == archive[:2]
    write(store, removed_nodes=[row.id for row in archive])
    assert store.nodes("ada", ARCHIVE_PREFIX) == []


def test_several_spaces_are_loaded_at_once_with_what_the_fold_needs(store):
    nodes, link = [node("c-1", title=None), node("i-1")], edge("c-1", "i-1")
    parts = {"events": [event(1), event(2), event(3)], "nodes": [*nodes, node(f"{ARCHIVE_PREFIX}p-1")]}
    metas = [
        SpaceMeta(name="ada", recent=[2, 3]),
        SpaceMeta(name="bo", clearing=True),
        SpaceMeta(name="cy", recent=[1]),
    ]
    store.commit(Commit(0, [SpaceWrite(each, edges=[link, edge("e-1", "c-1")], **parts) for each in metas]))
    ada, bo = sorted(store.spaces(["bo", "nobody", "ada"]), key=lambda each: each.meta.name)
    assert [ada.meta] == store.metas(["ada"])
    assert (sorted(ada.nodes), ada.edges, ada.recent) == (nodes, [link], [event(2), event(3)])
    assert bo == (*store.metas(["bo"]), [], [], [])


def test_waiting_spaces_are_found_earliest_first(store):
    metas = [SpaceMeta(name=str(at), position=7, wake_at=at) for at in (30, 10, 20)] + [
        SpaceMeta(name="idle")
    ]
    store.commit(Commit(0, list(map(SpaceWrite, metas))))
    assert store.due_spaces(20) == ["10", "20"]


def test_spaces_with_the_same_ids_stay_apart(store):
    for space in ("ada", "Ada", "ada "):
        write(
            store, space, events=[event(1, space)], nodes=[node("c-1", of=space)], edges=[edge("e-1", "c-1")]
        )
    write(store, "Ada", removed_nodes=["c-1"])
    assert store.nodes("ada") == [node("c-1", of="ada")]
    assert store.events("ada ", 0, 9) == [event(1, "ada ")]
    assert store.evidence("ada", ["c-1"]) == {"c-1": [(1, "id1")]}
    assert store.edges_from("ada", ["e-1"]) == store.edges_to("ada", ["c-1"]) == [edge("e-1", "c-1")]
    assert store.edges_from("Ada", ["e-1"]) == store.edges_to("Ada", ["c-1"]) == []


@pytest.mark.parametrize("stale", ["space", "cursor", "unclaimed cursor"])
def test_a_stale_writer_writes_nothing(store, stale):
    (cursor,) = store.cursors(["partition"], claim=True)
    if stale == "space":
        write(store)
    elif stale == "cursor":
        store.cursors(["partition"], claim=True)
    else:
        cursor = Cursor("other", 0, 0)
    before = store.metas(), store.cursors(["partition"])
    spaces = [SpaceWrite(SpaceMeta(name=name), events=[event(1)]) for name in ("aaa", "ada")]
    with pytest.raises(FencedError):
        store.commit(Commit(0, spaces, [RejectRow("r", None, "{}", None)], [cursor._replace(offset=5)]))
    assert (store.metas(), store.cursors(["partition"])) == before
    assert store.events("aaa", 0, 9) == store.rejects(["r"]) == []


def test_a_value_that_cannot_be_stored_refuses_the_whole_commit(store):
    with pytest.raises(RefusedError):
        write(store, events=[event(1), event(2**64)])
    assert store.metas() == []


def test_a_cursor_moves_with_its_commit(store):
    assert store.cursors(["partition"]) == []
    assert store.cursors(["partition"], claim=True) == [Cursor("partition", -1, 1)]
    store.commit(Commit(0, cursors=[Cursor("partition", 42, 1)]))
    assert store.cursors(["partition"], claim=True) == [Cursor("partition", 42, 3)]


def test_a_space_stays_pending_until_its_latest_version_is_published(store):
    write(store, partition="partition", signals=signals(2))
    write(store, partition="partition")
    store.mark_published([PublishedOutbox("ada", 2, 1)], [])
    store.mark_published([PublishedOutbox("ada", 1, None)], [])
    assert store.pending_outbox(["partition"]) == ([PendingOutbox("ada", 2)], [])
    assert store.pending_outbox(["other"]) == ([], [])
    store.mark_published([PublishedOutbox("ada", 2, 2)], [])
    assert store.pending_outbox(["partition"]) == ([], [])


def test_pruning_spares_what_is_new_or_not_yet_relayed(store):
    write(store, partition="partition", signals=signals(2))
    write(store, now=300, partition="partition", signals=[signal(3)])
    store.commit(
        Commit(100, rejects=[RejectRow(name, None, "{}", "partition") for name in ("sent", "unsent")])
    )
    store.mark_published([PublishedOutbox("ada", 1, None)], ["sent"])
    store.prune(200)
    assert store.signals("ada", 0, 9) == [signal(2), signal(3)]
    assert [row.id for row in store.rejects(["sent", "unsent"])] == ["unsent"]
    store.mark_published([PublishedOutbox("ada", 3, 2)], [])
    store.prune(200)
    assert store.signals("ada", 0, 9) == [signal(3)]


def test_a_purge_rewrites_and_removes_only_the_rows_that_it_names(store):
    events = [event(position)._replace(imported="a.jsonl", home="[]") for position in (1, 2, 3)]
    for space in ("ada", "bob"):
        write(store, space, events=events, signals=[signal(seq, space) for seq in (1, 2, 3)])
    tombstone, blank = (
        EventRow(2, "e-2", "gone", "", "later", "", "{}", "later", ""),
        SignalRow("ada", 2, "blank", ""),
    )
    write(store, rewritten_events=[tombstone], rewritten_signals=[blank], purges=True)
    write(store, removed_events=[1], removed_signals=[1], purges=True)
    store.scrub(wait=True)
    assert store.events("ada", 0, 9) == [tombstone, events[2]]
    assert store.known({"ada": ["e-1", "e-2"]}) == {("ada", "e-2"): StoredDigest("", "")}
    assert store.signals("ada", 0, 9) == [blank, signal(3)]
    assert (store.events("bob", 0, 9), len(store.signals("bob", 0, 9))) == (events, 3)


def test_rejects_are_found_by_their_space_and_can_be_removed(store):
    rows = [RejectRow(f"of {space}", space, "{}", None) for space in ("ada", "bob", None)]
    store.commit(Commit(0, rejects=rows))
    assert store.rejects_of("ada") + store.rejects_of(None) == [rows[0], rows[2]]
    store.commit(Commit(0, removed_rejects=["of ada"]))
    assert store.rejects_of("ada") + store.rejects_of("bob") == [rows[1]]


def test_the_first_record_of_a_fact_stands_unless_replaced(store):
    assert store.fact("colour") is None
    assert [store.record("colour", "red"), store.record("colour", "blue")] == ["red", "red"]
    assert store.record("colour", "blue", replace=True) == store.fact("colour") == "blue"


def test_a_later_format_is_refused_with_the_way_out(reopen):
    with reopen() as store:
        set_format(store, FORMAT_VERSION + 1)
        try:
            with pytest.raises(StoreError, match=rf"has format {FORMAT_VERSION + 1}.*Upgrade Nucleate"):
                reopen()
        finally:
            set_format(store, FORMAT_VERSION)


def set_format(store, version):
    store = getattr(store, "_inner", store)
    if isinstance(store, SqliteStore):
        store._file.rows(f"PRAGMA user_version = {version}")
    else:
        store.record("format", str(version), replace=True)
