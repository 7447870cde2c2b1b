"""Facts, states, corrections and pins."""

from datetime import date

from nucleate.operations.base import OperationsBase
from nucleate.operations.operation import Operation
from nucleate.schemas import Fact, Receipt


class KnowledgeOperations(OperationsBase):
    @Operation("read")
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
                None if each is None else backend.moment(space, each) for each in (as_of, learned_by)
            )
            return backend.nodes.facts(space, then, about, known_to, heard)

    @Operation("write", pool="search")
    def correct(
        self, space: str, right: str, *, wrong: str | None = None, speaker: str | None = None
    ) -> Receipt:
        """Put a memory right, or record the right one if there was none.

        `wrong` is the id of an event or a node, or words that the wrong messages hold. Facts that `right`
        contradicts are replaced in any case. `speaker` is who "I" is: by default, whoever was wrong.
        """
        with self._reading(space) as backend:
            replaces, said_by = backend.search.wrong_events(space, wrong, right) if wrong else ([], None)
            return self._command("correct", space, text=right, replaces=replaces, speaker=speaker or said_by)

    @Operation("write")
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

    @Operation("write")
    def pin(self, space: str, text: str) -> Receipt:
        """Keep a note in the context window until it is unpinned."""
        return self._command("pin", space, text=text)

    @Operation("write")
    def unpin(self, space: str, pin: str) -> Receipt:
        """Take a pinned note, by its id, out of the context window."""
        return self._command("unpin", space, pin=pin)
