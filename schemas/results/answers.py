"""Hand-overs and narratives, and what the optional language model answers and has used."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.nodes.base import Intent
from nucleate.schemas.nodes.knowledge import Constraint, Decision, Tradeoff
from nucleate.schemas.results.recall import Hit

__all__ = ["Answer", "Binding", "Depth", "Enrichment", "Handover", "Narrative", "Usage"]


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


class Binding(Contract):
    """A constraint or a decision that bears on a proposed step."""

    node: Constraint | Decision
    verdict: Literal["violated", "met", "applies"] = Field(description="`applies`: it cannot be told which.")
    why: str


class Handover(Contract):
    """Where a topic stands. Each node's `context` says why."""

    settled: list[Decision | Tradeoff] = []
    open: list[Tradeoff | Decision | Intent] = Field(default=[], description="With tentative decisions.")
    binding: list[Constraint] = []
    text: str = Field(default="", description="All of it as Markdown, for a prompt.")


class Narrative(Contract):
    """How the decisions on a topic have gone."""

    chain: list[Decision] = Field(default=[], description="Oldest first.")
    trend: Literal["undecided", "converging", "reversed", "oscillating"] = "undecided"
    text: str = ""


class Depth(Contract):
    """Whether a topic has more structure than its messages."""

    more: bool
    counts: dict[str, int] = Field(description="Of the nodes that bear on it, by kind.")
