"""A `[[calendar]]` of nucleate.toml."""

from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

from nucleate.schemas.errors import NucleateError
from nucleate.schemas.events.base import SpaceName

NAME_CHARACTERS = 100
SCHEMES = {"http": "http", "https": "https", "webcal": "https", "webcals": "https"}


class FeedError(NucleateError):
    """No whole copy of a calendar could be had. The message never holds any part of its address."""


class Feed(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    url: SecretStr
    space: SpaceName = "default"
    name: str = Field(default="calendar", min_length=1, max_length=NAME_CHARACTERS)
    minutes: float = Field(default=15, ge=1, le=7 * 24 * 60)

    @field_validator("url")
    @classmethod
    def _require_web_address(cls, url: SecretStr) -> SecretStr:
        try:
            parts = urlsplit(url.get_secret_value().strip())
            usable = parts.scheme in SCHEMES and parts.hostname and parts.port != 0
        except ValueError:  # its message quotes the address
            usable = False
        if not usable:
            raise ValueError("is not an address that starts with https://, http:// or webcal://")
        return SecretStr(parts._replace(scheme=SCHEMES[parts.scheme], fragment="").geturl())

    @property
    def tag(self) -> str:
        """What its events carry, and its entries are known by."""
        return f"followed:{self.name}"

    @property
    def label(self) -> str:
        return f"The calendar {self.name!r} of {self.space!r}"
