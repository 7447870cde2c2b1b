"""The base of every model that goes in or comes out."""

from pydantic import BaseModel, ConfigDict


class Contract(BaseModel):
    # A command uses few of them, and building all their validators would delay its start.
    model_config = ConfigDict(defer_build=True)
