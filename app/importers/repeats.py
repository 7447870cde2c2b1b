"""Tell which of an export's messages a space already has.

A later export can show a message differently: edited, or under a contact's new name. The log would
call that a conflict, so such a message is not sent at all.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nucleate.graph.core.ids import event_node_id, hash_of
from nucleate.graph.store.base import Store
from nucleate.streams.core.log import Submission
from nucleate.streams.erasure.forgetting import is_undone
from nucleate.streams.erasure.selection import first_part_of


class Sifted(NamedTuple):
    new: list[Submission]
    changed: int
    """How many of the others differ from the version that is kept."""


class Repeats:
    def __init__(self, store: Store) -> None:
        self._store = store

    def sift(self, batch: Sequence[Submission]) -> Sifted:
        keys = [(sent.event.space, event_node_id(sent.event.id or "")) for sent in batch]
        firsts = {
            key: (sent.event.space, event_node_id(first))
            for key, sent in zip(keys, batch, strict=True)
            if (first := first_part_of(sent.event.id or ""))
        }
        digests = self._stored([*keys, *firsts.values()])
        # A forgotten message stays forgotten, even if it has since grown a further part.
        digests |= {key: "" for key, first in firsts.items() if digests.get(first) == ""}
        new, changed = [], 0
        for key, sent in zip(keys, batch, strict=True):
            digest = hash_of(sent.event.canonical())
            if key not in digests:
                digests[key] = digest
                new.append(sent)
            # A forgotten event has no digest.
            elif digests[key] not in ("", digest):
                changed += 1
        return Sifted(new, changed)

    def _stored(self, keys: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
        ids = defaultdict(list)
        for space, node_id in keys:
            ids[space].append(node_id)
        # What an unfinished erasure has left behind does not count.
        for head in self._store.metas(list(ids)):
            if head.erasing:
                del ids[head.name]
        stored = self._store.known(ids) if ids else {}
        return {key: known.digest or "" for key, known in stored.items() if not is_undone(known)}
