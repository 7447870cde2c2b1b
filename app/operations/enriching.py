"""The optional language model."""

from itertools import islice

from nucleate.graph.recall.retrieval import Question
from nucleate.operations.base import within
from nucleate.operations.recall import RecallOperations
from nucleate.queries.outdated import MASKING_RULES
from nucleate.schemas import Answer, Enrichment, Hit, Usage, limits
from nucleate.settings import SettingsError
from nucleate.streams.enrich.answering import answer
from nucleate.streams.enrich.endpoint import UnavailableError
from nucleate.streams.enrich.model import PausedError, last_failure, read_ledger

HITS_A_SEARCH = 10


class ModelOperations(RecallOperations):
    def ask(self, space: str, question: str) -> Answer:
        """Answer from recalled evidence, and cite it. Without a model, or if it fails, give the evidence."""
        within("The question's length", len(question.strip()), 1, limits.RESULT_CHARACTERS)
        with self._reading(space) as backend:
            profile, consumer = backend.reader.configuration(space).profile, backend.consumer
            if backend.reader.meta(space).empty:
                return Answer(evidence=[], queries=[question], note="The space is empty.")

        def search_hits(query: str) -> list[Hit]:
            with self._reading(space) as backend:
                return backend.search.recall(space, Question(query, HITS_A_SEARCH, "deep"), reveal=False)

        found = answer(question, search_hits, consumer.model if consumer else None, self._using, profile)
        # Only after the model's last request: the secret that was asked for is for the caller alone.
        with self._reading(space) as backend:
            backend.search.reveal(space, question, found.evidence)
        return found

    def enrich(self, space: str | None = None, *, limit: int | None = None) -> Enrichment:
        """Have the model read what is pending in a space, or in all, in at most `limit` requests.

        It returns early, and says why, when the endpoint or the budget allows no more for now.
        """
        within("limit", limit or 0, 0, limits.COUNT)
        with self._using() as backend:
            if (consumer := backend.consumer) is None:
                raise SettingsError("No language model is set. Set NUCLEATE_LLM_URL and NUCLEATE_LLM_MODEL.")
        written, stopped = 0, dict[str, object]()
        try:
            for done in islice(consumer.annotate(self._using, self._names(space), self._annotate), limit):
                written += done
        except PausedError as pause:
            stopped = {"trouble": pause.why, "resumes_at": pause.until}
        except UnavailableError:
            pass  # the ledger has it
        return self.enrichment(space).model_copy(update=stopped | {"written": written})

    def enrichment(self, space: str | None = None) -> Enrichment:
        """What the model has yet to read in a space, or in all, and what holds it up."""
        pending = undescribed = 0
        for name in self._names(space):
            with self._using() as backend:
                messages, nodes = backend.backlog.counts(name)
            pending, undescribed = pending + messages, undescribed + nodes
        with self._using() as backend:
            model = backend.consumer.model.endpoint.model if backend.consumer else None
            why, until = last_failure(backend.store)
        return Enrichment(
            model=model, pending=pending, undescribed=undescribed, trouble=why, resumes_at=until
        )

    def usage(self) -> list[Usage]:
        """What all spaces together asked of the model on each of the last 31 days of use, oldest first."""
        with self._using() as backend:
            return read_ledger(backend.store).days

    def _names(self, space: str | None) -> list[str]:
        if space is not None:
            with self._reading(space):
                return [space]
        with self._using() as backend:
            metas = [meta for meta in backend.reader.metas() if not (meta.empty or meta.refolding)]
        for meta in metas:
            # Reading a space enforces its retention limit, and masks what an earlier release folded.
            if meta.keep_days or meta.rules < MASKING_RULES:
                self._names(meta.name)
        return [meta.name for meta in metas]

    def _annotate(self, space: str, fields: dict[str, object]) -> bool:
        return bool(self._command("annotation", space, **fields).accepted)
