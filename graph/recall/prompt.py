"""The prompt for one turn: the context window, the thread's summary, and what the message recalls."""

from collections.abc import Callable

from nucleate.graph.concepts.fading import Recalls
from nucleate.graph.context.snapshot import snapshot_of
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.episodes.nodes import THREADS_BY_NAME
from nucleate.graph.recall import tuning
from nucleate.graph.recall.activation import Vertex, links_of
from nucleate.graph.recall.hits import hit_of
from nucleate.graph.recall.retrieval import Question, Retrieval
from nucleate.language.secrets import mask
from nucleate.language.secrets.requests import requested_kind
from nucleate.language.text import READ_CHARACTERS
from nucleate.language.wording.lines import excerpt, one_line
from nucleate.schemas import Hit, Prompt
from nucleate.schemas.results.snapshot import fitted, tokens_in

QUOTED_TYPES = ("event", "fact", "decision", "tradeoff", "constraint", "pattern")
"""The other types of node only repeat these, or are in the context window."""

NOTES = {"cite": "", "cautious": " (may be beside the point)", "associate-only": " (only associated)"}


def prompt_for(
    retrieval: Retrieval,
    message: str,
    thread: str | None,
    max_tokens: int,
    complete: Callable[[list[Hit], str | None], None],
) -> Prompt:
    """Fill the token budget with recalled hits, then the thread's summary, and the rest with the context.

    `complete` gives each hit its full text, with the secrets that the message asks for.
    """
    space, typed = retrieval.space, message[:READ_CHARACTERS]
    message = mask(typed)
    since = retrieval.now.timestamp() - tuning.REPEAT_AFTER
    recent_ids = {each for each, when in space.single(Recalls).latest if when >= since}
    hits = _recalled(retrieval, message, thread, recent_ids)
    complete(hits, message if message == typed and requested_kind(message) else None)
    lines = {hit.id: _line(hit, message) for hit in hits}
    groups = _by_entity(retrieval, hits)
    room = int(max_tokens * (1 - tuning.CONTEXT_SHARE - tuning.SUMMARY_SHARE))
    recalled = fitted([(heading, [lines[each] for each in ids]) for heading, ids in groups.items()], room)
    used = [each for each, line in lines.items() if f"- {line}" in recalled]

    thread_node = space.index(THREADS_BY_NAME).only(thread or "")
    said = sorted(thread_node.quotes if thread_node else (), key=lambda each: each.at)
    quotes = [each for each in said if each.event not in {*used, *recent_ids}]
    summary_lines = [str(each) for each in quotes if each.text not in message]
    summary = fitted([("This conversation so far", summary_lines)], int(max_tokens * tuning.SUMMARY_SHARE))

    snapshot, shown = snapshot_of(space), {*used, *(each.event for each in quotes if f"- {each}" in summary)}
    for band in (snapshot.immediate, snapshot.working, snapshot.background):
        band[:] = [item for item in band if item.id not in shown and item.quotes not in shown | recent_ids]
    context = snapshot.to_prompt(max_tokens - tokens_in(*recalled, *summary))
    return Prompt(text="\n".join(filter(None, [context, *summary, *recalled])), recalled=used)


def _recalled(retrieval: Retrieval, message: str, thread: str | None, recent_ids: set[str]) -> list[Hit]:
    """Recall for a message. A hit that was recalled lately is left out, unless it answers a question."""
    question = Question(
        message, 2 * tuning.PROMPT_HITS, current_thread=thread or "", min_score=tuning.PROMPT_FLOOR
    )
    found = (hit_of(retrieval, each) for each in retrieval.answer(question))
    hits = [
        hit
        for hit in found
        if hit.type in QUOTED_TYPES and not hit.corrected_by and hit.text != message[: len(hit.text) or 1]
    ]
    answer = hits[0] if hits and "?" in message and hits[0].use == "cite" else None
    fresh = [
        hit for hit in hits if hit is answer or (hit.id not in recent_ids and hit.use != "associate-only")
    ]
    return fresh[: tuning.PROMPT_HITS]


def _line(hit: Hit, message: str) -> str:
    text = excerpt(hit.text, message)
    who = hit.byline if hit.type == "event" else hit.type.capitalize()
    return f"{hit.at:%Y-%m-%d} {one_line(f'{who}: {text}' if who else text)}{NOTES[hit.use]}"


def _by_entity(retrieval: Retrieval, hits: list[Hit]) -> dict[str, list[str]]:
    """Group each hit under its entity that the most hits share. The group of the best hit comes first."""
    vertices = {hit.id: Vertex(hit.id, hit.type == "event") for hit in hits}
    links = links_of(retrieval.space, retrieval.event_edges, list(vertices.values()))
    named = {
        hit_id: sorted(
            entity.title
            for link in links[vertex]
            if not link.to.is_event
            and (entity := retrieval.space.get(StoredEntity, link.to.id))
            and entity.size
        )
        for hit_id, vertex in vertices.items()
    }
    all_titles = [title for titles in named.values() for title in titles]
    groups: dict[str, list[str]] = {}
    for hit_id, titles in named.items():
        title = max(titles, key=all_titles.count, default=None)
        groups.setdefault(f"Recalled about {title}" if title else "Recalled", []).append(hit_id)
    return groups
