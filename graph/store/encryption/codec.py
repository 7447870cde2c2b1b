"""Rows as an encrypted store holds them, and back. Whatever is not left clear here is encrypted.

The places, such as "head", and a node's field "sealed" are part of the stored format.
"""

from dataclasses import replace
from typing import cast

from pydantic_core import from_json, to_json

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.node import EdgeKey
from nucleate.graph.store.encryption.cipher import Cipher
from nucleate.graph.store.rows import (
    Commit,
    EdgeRow,
    EventRow,
    NodeRow,
    RejectRow,
    SignalRow,
    SpaceRows,
    SpaceWrite,
    StoredDigest,
)

CLEAR_IN_META = {"name", "version", "position", "wake_at", "clearing", "recent"}
"""The fields that the stores' own queries select by."""


class Codec:
    def __init__(self, cipher: Cipher) -> None:
        self._encrypt, self._decrypt = cipher.encrypt, cipher.decrypt
        self._mask = cipher.mask

    def encrypted(self, commit: Commit) -> Commit:
        spaces = list(map(self._encrypted_write, commit.spaces))
        return replace(commit, spaces=spaces, rejects=list(map(self._encrypted_reject, commit.rejects)))

    def _encrypted_write(self, write: SpaceWrite) -> SpaceWrite:
        space, mask = write.meta.name, self._mask
        return replace(
            write,
            meta=self._encrypted_meta(write.meta),
            events=[self._encrypted_event(space, row) for row in write.events],
            rewritten_events=[self._encrypted_event(space, row) for row in write.rewritten_events],
            nodes=[self._encrypted_node(space, row) for row in write.nodes],
            removed_nodes=[mask(space, node_id) for node_id in write.removed_nodes],
            edges=[self._encrypted_edge(space, row) for row in write.edges],
            removed_edges=[
                EdgeKey(mask(space, source), kind, mask(space, target))
                for source, kind, target in write.removed_edges
            ],
            signals=list(map(self._encrypted_signal, write.signals)),
            rewritten_signals=list(map(self._encrypted_signal, write.rewritten_signals)),
        )

    def _encrypted_meta(self, meta: SpaceMeta) -> SpaceMeta:
        """The rest travels in `encoder`, a text that the stores do not look into."""
        rest = self._encrypt(meta.name, "head", meta.model_dump_json(exclude={"version"}).encode())
        return SpaceMeta(encoder=rest, **{name: getattr(meta, name) for name in CLEAR_IN_META})

    def meta(self, stored: SpaceMeta) -> SpaceMeta:
        meta = SpaceMeta.model_validate_json(self._decrypt(stored.name, "head", stored.encoder))
        meta.version = stored.version
        return meta

    def space(self, stored: SpaceRows) -> SpaceRows:
        name = stored.meta.name
        return SpaceRows(
            self.meta(stored.meta),
            [self.node(name, row) for row in stored.nodes],
            [self.edge(name, row) for row in stored.edges],
            [self.event(name, row) for row in stored.recent],
        )

    def _encrypted_event(self, space: str, row: EventRow) -> EventRow:
        """In three parts, because two reads fetch only a column or two."""
        return EventRow(
            position=row.position,
            id=self._mask(space, row.id),
            event_id=self._encrypt(space, f"name {row.position}", row.event_id.encode()),
            digest=self._encrypt(space, f"known {row.id}", to_json((row.digest, row.origin))),
            received=row.received,
            origin="",
            body=self._encrypt(
                space, f"event {row.position} {self._mask(space, row.id)}", to_json(tuple(row))
            ),
            at=row.at,
            text="",
        )

    def event(self, space: str, stored: EventRow) -> EventRow:
        return EventRow(*from_json(self._decrypt(space, f"event {stored.position} {stored.id}", stored.body)))

    def event_id(self, space: str, position: int, stored: str) -> str:
        return self._decrypt(space, f"name {position}", stored).decode()

    def known(self, space: str, node_id: str, stored: StoredDigest) -> StoredDigest:
        return StoredDigest(*from_json(self._decrypt(space, f"known {node_id}", stored.digest)))

    def _encrypted_node(self, space: str, row: NodeRow) -> NodeRow:
        node_id = self._mask(space, row.id)
        box = self._encrypt(space, f"node {row.type} {node_id}", to_json((row.id, row.fields)))
        return NodeRow(node_id, row.type, row.position, {"status": row.fields.get("status"), "sealed": box})

    def node(self, space: str, stored: NodeRow) -> NodeRow:
        content = self._decrypt(space, f"node {stored.type} {stored.id}", stored.fields.get("sealed", ""))
        node_id, fields = from_json(content)
        return NodeRow(node_id, stored.type, stored.position, fields)

    def _encrypted_edge(self, space: str, row: EdgeRow) -> EdgeRow:
        source, target = self._mask(space, row.source), self._mask(space, row.target)
        content = to_json((row.source, row.target, row.weight))
        # Neither store minds a text in a number's place.
        weight = cast("float", self._encrypt(space, f"edge {source} {row.type} {target}", content))
        return EdgeRow(source, row.type, target, weight, row.position)

    def edge(self, space: str, stored: EdgeRow) -> EdgeRow:
        place = f"edge {stored.source} {stored.type} {stored.target}"
        source, target, weight = from_json(self._decrypt(space, place, cast("str", stored.weight)))
        return EdgeRow(source, stored.type, target, weight, stored.position)

    def _encrypted_signal(self, row: SignalRow) -> SignalRow:
        return row._replace(body=self._encrypt(row.space, f"signal {row.seq}", row.body.encode()))

    def signal(self, stored: SignalRow) -> SignalRow:
        return stored._replace(body=self._decrypt(stored.space, f"signal {stored.seq}", stored.body).decode())

    def _encrypted_reject(self, row: RejectRow) -> RejectRow:
        return row._replace(body=self._encrypt(row.space or "", f"reject {row.id}", row.body.encode()))

    def reject(self, stored: RejectRow) -> RejectRow:
        body = self._decrypt(stored.space or "", f"reject {stored.id}", stored.body)
        return stored._replace(body=body.decode())
