"""Answering a question from what is recalled."""

from collections.abc import Callable

from nucleate.schemas import Answer, Hit, Profile
from nucleate.streams.enrich.endpoint import ModelError
from nucleate.streams.enrich.model import Model, StoreLock
from nucleate.streams.enrich.prompts import answer_request
from nucleate.streams.enrich.replies import parse_answer

SEARCHES = 3


def answer(
    question: str, search: Callable[[str], list[Hit]], model: Model | None, lock: StoreLock, profile: Profile
) -> Answer:
    """The model cites by number, so only what it was shown. It is shown nothing that was corrected."""
    found, query = Answer(evidence=[], queries=[]), question
    while query and query not in found.queries and len(found.queries) < SEARCHES:
        seen = {(hit.type, hit.id) for hit in found.evidence}
        found.queries.append(query)
        found.evidence += [
            hit for hit in search(query) if not (hit.corrected_by or (hit.type, hit.id) in seen)
        ]
        if model is None:
            return found.model_copy(update={"note": "No language model is configured."})
        request = answer_request(profile, question, found.evidence, found.queries)
        try:
            reply = model.reply(lock, request, parse_answer, urgent=True)
        except ModelError as error:
            return found.model_copy(update={"note": str(error)})
        cited = [found.evidence[number - 1] for number in reply.cites if 0 < number <= len(found.evidence)]
        if reply.answer and cited:
            return found.model_copy(update={"text": reply.answer, "cited": cited})
        query = reply.search
    return found.model_copy(update={"note": "The model found no answer that it could cite evidence for."})
