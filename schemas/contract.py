"""The base of every model that goes in or comes out, and of every error that is raised on purpose."""

from pydantic import BaseModel, ConfigDict


class Contract(BaseModel):
    # A command uses few of them, and building all their validators would delay its start.
    model_config = ConfigDict(defer_build=True)


class NucleateError(Exception):
    """Its message names the cause and the way out, and holds no secret."""
