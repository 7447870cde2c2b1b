"""What is open in a space, and how it came to be."""

from datetime import datetime

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.nodes import Concept, Intent
from nucleate.schemas.planning import RankedIntent
from nucleate.schemas.sky import Star


class Rise(Contract):
    """What one event did to an intent's density."""

    at: datetime
    before: float
    after: float


class ExplainedIntent(RankedIntent):
    curve: list[Rise] = Field(description="Oldest first. It ends at the density that the intent records.")
    messages: list[Star] = Field(description="Its latest 20, oldest first.")


class Outlook(Contract):
    """Each list is cut to the limit that was asked for."""

    as_of: datetime | None = None
    timezone: str | None = None
    open: int = Field(default=0, description="How many intents are open or in progress.")
    intents: list[ExplainedIntent] = Field(default=[], description="Most pressing first.")
    snoozed: list[Intent] = Field(default=[], description="Soonest to wake first.")
    forming: list[Concept] = Field(default=[], description="Clusters, closest to their threshold first.")
