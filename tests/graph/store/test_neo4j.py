import weakref
from contextlib import closing
from dataclasses import replace

import pytest

from nucleate.graph.store.errors import StoreError
from nucleate.graph.store.neo4j import Neo4jStore
from nucleate.graph.store.neo4j_connection import QUERIES, Neo4jConnection
from nucleate.streams.core.cache import gc_paused
from tests.streams.kafka.rig import cypher, neo4j_address

MAY_SCAN = {"schema", "all_metas", "prune", "facts", "all_cursors", "clear"}


def operators(plan):
    yield plan["operatorType"]
    for child in plan.get("children", []):
        yield from operators(child)


@pytest.mark.parametrize("name", sorted(QUERIES.keys() - MAY_SCAN))
def test_no_query_scans_other_spaces(servers, name):
    Neo4jStore(neo4j_address(servers)).close()
    plan = cypher(servers, f"EXPLAIN {QUERIES[name]}", **{"in": {}}).summary.plan
    assert [operator for operator in operators(plan) if "Scan" in operator] == []


def test_a_wrong_password_is_named_and_not_shown(servers):
    address = replace(neo4j_address(servers), password="not-the-password")
    with pytest.raises(StoreError, match="refused the login") as refusal, closing(Neo4jStore(address)):
        pass
    assert "not-the-password" not in f"{refusal.value} {address}"


def test_what_a_query_was_given_is_freed_without_a_collection(servers):
    class Rows(list):
        pass

    with closing(Neo4jConnection(neo4j_address(servers))) as link, gc_paused():
        rows = Rows(["a batch"])
        kept = weakref.ref(rows)
        link.run("facts", rows=rows)
        del rows
        assert kept() is None
