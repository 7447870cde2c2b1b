"""What the stub's models say: the least that makes a peer store each message and find it again."""

import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable

DIMENSIONS = 1024
WORD = re.compile(r"\w+")
MEM0_SPEAKER = re.compile(r"^(?:user|assistant): ", re.MULTILINE)
NO_TIMES = {"valid_at": None, "invalid_at": None}

Answer = dict[str, object]


def vector(text: str) -> list[float]:
    """Hashed words, of length one."""
    counts = Counter(zlib.crc32(word.encode()) % DIMENSIONS for word in WORD.findall(text.lower()) or [text])
    length, values = math.hypot(*counts.values()), [0.0] * DIMENSIONS
    for place, count in counts.items():
        values[place] = count / length
    return values


def answer(schema: str | None, prompt: str) -> Answer:
    """Graphiti names the schema that it wants, and mem0 names none."""
    return _memories(prompt) if schema is None else _GRAPHITI[schema](prompt)


def _between(prompt: str, opening: str, closing: str) -> str:
    before, closed, _ = prompt.rpartition(f"\n{closing}")
    _, opened, inside = before.rpartition(f"{opening}\n")
    if not (opened and closed):
        raise LookupError(f"The prompt has no section {opening}")
    return inside


def _memories(prompt: str) -> Answer:
    """A memory for each message."""
    texts = MEM0_SPEAKER.split(_between(prompt, "## New Messages", "## Observation Date"))[1:]
    return {"memory": [{"text": text.strip()} for text in texts]}


def _fact(prompt: str) -> Answer:
    """The message as a fact, which joins its speaker to its longest word."""
    message = _between(prompt, "<CURRENT MESSAGES>", "</CURRENT MESSAGES>")
    speaker, _, text = message.partition(": ")
    words = [word for word in WORD.findall(text.lower()) if word != speaker.lower()]
    topic = max(words, key=len, default="something")
    ends = {"source_entity_name": speaker, "target_entity_name": topic}
    return {
        "extracted_entities": [{"name": name, "entity_type_id": 0} for name in ends.values()],
        "edges": [{**ends, "relation_type": "SPOKE_OF", "fact": message}],
    }


def _all_new(prompt: str) -> Answer:
    """Graphiti merges equal names by itself, and asks only about the rest."""
    entities = json.loads(_between(prompt, "<ENTITIES>", "</ENTITIES>"))
    return {
        "entity_resolutions": [
            {"id": each["id"], "name": each["name"], "duplicate_candidate_id": -1} for each in entities
        ]
    }


def _undated(prompt: str) -> Answer:
    return {"timestamps": [NO_TIMES for _ in json.loads(_between(prompt, "<FACTS>", "</FACTS>"))]}


_GRAPHITI: dict[str, Callable[[str], Answer]] = {
    "CombinedExtraction": _fact,
    "NodeResolutions": _all_new,
    "BatchEdgeTimestamps": _undated,
    "EdgeTimestamps": lambda _: {**NO_TIMES},
    "EdgeDuplicate": lambda _: {"duplicate_facts": [], "contradicted_facts": []},
    "SummarizedEntities": lambda _: {"summaries": []},
}
