"""How a space is tuned for one kind of stream."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from nucleate.schemas import limits
from nucleate.schemas.contract import Contract

Days = Annotated[float, Field(ge=0.01, le=36_500)]
Threshold = Annotated[float, Field(ge=0.1, le=100)]
PromptName = Literal["enrich", "ask"]


class Profile(Contract):
    """The defaults are those of the `personal` profile."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(default="personal", max_length=limits.SPACE_CHARACTERS)
    half_life_days: Days = Field(default=7, description="Of a concept's density.")
    concern_half_life_days: Days = 28
    concept_threshold: Threshold = 1.3
    task_threshold: Threshold = Field(default=0.85, le=2, description="A certain task has density 2.")
    concern_threshold: Threshold = Field(default=2.02, description="Each sitting adds at most 1.")
    language: str = Field(
        default="", max_length=64, description="For a model to write in. Empty: the text's."
    )
    prompts: dict[PromptName, Annotated[str, Field(max_length=limits.RESULT_CHARACTERS)]] = Field(
        default={}, description="What a model is told about the space, beside its standing instructions."
    )
