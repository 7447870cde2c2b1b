"""The optional language model."""

from nucleate.operations.base import OperationsBase, require_range
from nucleate.operations.operation import Operation
from nucleate.schemas import Answer, Enrichment, Hit, Usage, limits

HITS_A_SEARCH = 10


class ModelOperations(OperationsBase):
    @Operation("search", pool="model")
    def ask(self, space: str, question: str) -> Answer:
        """Answer from recalled evidence, and cite it. Without a model, or if it fails, give the evidence."""
        require_range("The question's length", len(question.strip()), 1, limits.RESULT_CHARACTERS)
        with self._reading(space) as backend:
            profile = backend.reader.configuration(space).profile
            if backend.reader.meta(space).empty:
                return Answer(evidence=[], queries=[question], note="The space is empty.")

        def search(query: str) -> list[Hit]:
            with self._reading(space) as backend:
                return backend.search.find(space, query, HITS_A_SEARCH, "deep", reveal=False)

        found = backend.enrichment.answer(question, search, self._using, profile)
        # Only after the model's last request: the secret that was asked for is for the caller alone.
        with self._reading(space) as backend:
            backend.search.reveal(space, question, found.evidence)
        return found

    @Operation("write", pool="model")
    def enrich(self, space: str | None = None, *, limit: int | None = None) -> Enrichment:
        """Have the model read what is pending in a space, or in all, in at most `limit` requests.

        It returns early, and says why, when the endpoint or the budget allows no more for now.
        """
        require_range("limit", limit or 0, 0, limits.COUNT)
        with self._using() as backend:
            service = backend.enrichment
        outcome = service.annotate(lambda: self._prepare_spaces(space), self._annotate, self._using, limit)
        return self.enrichment(space).model_copy(update=outcome)

    @Operation("read", pool="search")
    def enrichment(self, space: str | None = None) -> Enrichment:
        """What the model has yet to read in a space, or in all, and what holds it up."""
        pending = undescribed = 0
        for name in self._prepare_spaces(space):
            with self._using() as backend:
                messages, nodes = backend.enrichment.queue.counts(name)
            pending, undescribed = pending + messages, undescribed + nodes
        with self._using() as backend:
            return backend.enrichment.status(pending, undescribed)

    @Operation("read")
    def usage(self) -> list[Usage]:
        """What all spaces together asked of the model on each of the last 31 days of use, oldest first."""
        with self._using() as backend:
            return backend.enrichment.usage()

    def _prepare_spaces(self, space: str | None) -> list[str]:
        """Prepare one space, or all, for reading, and return their names."""
        if space is not None:
            with self._reading(space):
                return [space]
        with self._using() as backend:
            metas = [meta for meta in backend.reader.metas() if not (meta.empty or meta.refolding)]
        for meta in metas:
            # Reading a space enforces its retention limit, and masks what an earlier release folded.
            if meta.keep_days or backend.outdated.predates_masking(meta):
                self._prepare_spaces(meta.name)
        return [meta.name for meta in metas]

    def _annotate(self, space: str, fields: dict[str, object]) -> bool:
        return bool(self._command("annotation", space, **fields).accepted)
