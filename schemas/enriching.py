"""What the optional language model answers, has yet to read, and has used."""

from datetime import date, datetime

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.recall import Hit


class Answer(Contract):
    """An answer to a question, or else only the evidence for one."""

    text: str | None = Field(default=None, description="None unless a model gave one and cited evidence.")
    cited: list[Hit] = Field(default=[], description="The part of the evidence that the answer rests on.")
    evidence: list[Hit] = Field(description="All that was recalled.")
    queries: list[str] = Field(description="What was searched for, in order.")
    note: str = Field(default="", description="Why there is no answer.")


class Enrichment(Contract):
    """How far a model has got with a space, or with all."""

    model: str | None = Field(description="None if this process has none configured.")
    pending: int = Field(description="Messages yet to be read.")
    undescribed: int = Field(description="Concepts, episodes and sagas that wait for a title or summary.")
    written: int = Field(default=0, description="Annotations that this call to `enrich` wrote.")
    trouble: str = Field(default="", description="What went wrong last, until a request succeeds.")
    resumes_at: datetime | None = Field(default=None, description="No request is made before this.")


class Usage(Contract):
    """What all spaces together asked of the model on one day, in UTC."""

    day: date
    requests: int = 0
    failures: int = 0
    tokens: int = Field(default=0, description="As the endpoint reports them, or else estimated.")
    budget: int = Field(description="In tokens.")
