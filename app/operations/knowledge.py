"""Facts, states, corrections and pins."""

from datetime import date

from nucleate.backend import Backend
from nucleate.graph.recall.retrieval import EVENTS, Question
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.lexicon import root_of
from nucleate.operations.base import Operations
from nucleate.schemas import Fact, Receipt, limits


class KnowledgeOperations(Operations):
    def facts(
        self,
        space: str,
        as_of: date | None = None,
        *,
        about: str | None = None,
        known_to: str | None = None,
        learned_by: date | None = None,
    ) -> list[Fact]:
        """The facts that hold at `as_of`, by default now.

        `known_to` goes only by the threads that a person has spoken in, and `learned_by` only by what
        the space had heard by then.
        """
        with self._reading(space) as backend:
            then, heard = (
                None if each is None else self._moment(space, each) for each in (as_of, learned_by)
            )
            return backend.knowledge.facts(space, then, about, known_to, heard)

    def correct(
        self, space: str, right: str, *, wrong: str | None = None, speaker: str | None = None
    ) -> Receipt:
        """Put a memory right, or record the right one if there was none.

        `wrong` is the id of an event or a node, or words that the wrong messages hold. Facts that `right`
        contradicts are replaced in any case. `speaker` is who "I" is: by default, whoever was wrong.
        """
        with self._reading(space) as backend:
            replaces, said_by = _wrong_events(backend, space, wrong, right) if wrong else ([], None)
            return self._command("correct", space, text=right, replaces=replaces, speaker=speaker or said_by)

    def state(
        self,
        space: str,
        text: str | None = None,
        *,
        subject: str | None = None,
        days: float | None = None,
        state: str | None = None,
        resolved: bool = False,
    ) -> Receipt:
        """Set a passing condition such as "has a cold"; or update or resolve the one with the id `state`."""
        return self._command(
            "state", space, text=text, subject=subject, days=days, state=state, resolved=resolved
        )

    def pin(self, space: str, text: str) -> Receipt:
        """Keep a note in the context window until it is unpinned."""
        return self._command("pin", space, text=text)

    def unpin(self, space: str, pin: str) -> Receipt:
        """Take a pinned note, by its id, out of the context window."""
        return self._command("unpin", space, pin=pin)


def _roots(text: str) -> set[str]:
    return set(map(root_of, content_words_in(text)))


def _wrong_events(backend: Backend, space: str, wrong: str, right: str) -> tuple[list[str], str | None]:
    """Their ids, and their speaker. A message that also has all of the right words is not wrong."""
    asking = backend.search.asking(space)
    if asking is None:
        return [], None
    documents = asking.events.documents
    if wrong in documents:
        ids = [wrong]
    elif node := asking.space.nodes.get(wrong):
        ids = [each for each in getattr(node, "evidence", []) if each in documents]
    else:
        sought, news = _roots(wrong), _roots(right) - _roots(wrong)
        hits = backend.search.recall(space, Question(wrong, limits.EVIDENCE_IDS, "keyword", [EVENTS]))
        ids = [
            hit.id
            for hit in hits
            if sought and sought <= (own := _roots(hit.text)) and not (news and news <= own)
        ]
    return ids, documents[ids[0]].speaker if ids else None
