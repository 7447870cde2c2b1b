"""mem0 on embedded Qdrant, on disk. With `--infer`, its model reads the messages first."""

import logging
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from mem0 import Memory

from benchmarks.figures import HITS
from benchmarks.peers.answers import DIMENSIONS
from benchmarks.peers.runner import Event, serve

ROLES = {"user": "user", "other": "assistant"}
"""With its model, mem0 drops a message of any other role."""

ABSENT_EXTRAS = ("mem0.utils.spacy_models", "mem0.vector_stores.qdrant")
"""These warn that spaCy and BM25 are off, as they are in any plain installation."""


class Mem0:
    def __init__(self, *, infer: bool) -> None:
        self._infer = infer
        self._open()

    def _open(self) -> None:
        self._folder = TemporaryDirectory()
        folder = Path(self._folder.name)
        qdrant = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": DIMENSIONS}
        self._memory = Memory.from_config(
            {
                "vector_store": {"provider": "qdrant", "config": qdrant},
                "history_db_path": str(folder / "history.db"),
            }
        )

    def empty(self) -> None:
        self.close()
        self._open()

    def add(self, space: str, events: Sequence[Event]) -> None:
        messages = [
            {"role": ROLES[each["role"]], "name": each["speaker"], "content": each["text"]} for each in events
        ]
        self._memory.add(messages, user_id=space, infer=self._infer)

    def missing(self, events: Sequence[Event]) -> int:
        given = [(event["space"], event["text"].strip()) for event in events]
        stored = Counter(
            (space, each["memory"].strip())
            for space in {event["space"] for event in events}
            for each in self._memory.get_all(filters={"user_id": space}, top_k=len(events))["results"]
        )
        # With its model, it keeps a repeated text once.
        return (Counter(set(given) if self._infer else given) - stored).total()

    def search(self, space: str, question: str) -> Sequence[object]:
        return list(self._memory.search(question, filters={"user_id": space}, top_k=HITS)["results"])

    def close(self) -> None:
        self._memory.vector_store.client.close()
        self._memory.close()
        self._folder.cleanup()


if __name__ == "__main__":
    for name in ABSENT_EXTRAS:
        logging.getLogger(name).setLevel(logging.ERROR)
    serve(lambda: Mem0(infer="--infer" in sys.argv))
