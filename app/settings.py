"""Settings, from arguments, then NUCLEATE_* variables, then the user's own nucleate.toml or a named file."""

import json
import logging
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_cache_path, user_config_path, user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    HttpUrl,
    Secret,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from nucleate.schemas.contract import NucleateError
from nucleate.schemas.events.base import SpaceName
from nucleate.streams.kafka.source_mapping import TopicSource
from nucleate.toml_files import read_toml

log = logging.getLogger(__name__)

FILE_NAME = "nucleate.toml"
PATH_SETTINGS = ("data", "cache", "model", "kafka_ca_file", "kafka_cert_file", "kafka_key_file")
SHORTEST_KEY = 16
CALENDAR_NAME_CHARACTERS = 100
CALENDAR_SCHEMES = {"http": "http", "https": "https", "webcal": "https", "webcals": "https"}

Place = Annotated[Path, AfterValidator(Path.expanduser)]
Upper = BeforeValidator(lambda value: str(value).strip().upper())
Lower = BeforeValidator(lambda value: str(value).strip().lower())
Names = Annotated[
    tuple[str, ...],
    NoDecode,
    BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value),
]


class Webhook(BaseModel):
    """An address that `nucleate serve` posts signals to. Without `spaces` or `types`, it gets all."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: Secret[HttpUrl]
    secret: Annotated[SecretStr, Field(min_length=SHORTEST_KEY)]
    spaces: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


class SettingsError(NucleateError, ValueError):
    """A setting is wrong or missing."""


class CalendarFeed(BaseModel):
    """A `[[calendar]]` of the settings file."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    url: SecretStr
    space: SpaceName = "default"
    name: str = Field(default="calendar", min_length=1, max_length=CALENDAR_NAME_CHARACTERS)
    minutes: float = Field(default=15, ge=1, le=7 * 24 * 60)

    @field_validator("url")
    @classmethod
    def _require_web_address(cls, url: SecretStr) -> SecretStr:
        try:
            parts = urlsplit(url.get_secret_value().strip())
            usable = parts.scheme in CALENDAR_SCHEMES and parts.hostname and parts.port != 0
        except ValueError:  # its message quotes the address
            usable = False
        if not usable:
            raise ValueError("is not an address that starts with https://, http:// or webcal://")
        return SecretStr(parts._replace(scheme=CALENDAR_SCHEMES[parts.scheme], fragment="").geturl())

    @property
    def tag(self) -> str:
        """What its events carry, and its entries are known by."""
        return f"followed:{self.name}"

    @property
    def label(self) -> str:
        return f"The calendar {self.name!r} of {self.space!r}"


class Settings(BaseSettings):
    """Each is also a variable: `kafka_user` is NUCLEATE_KAFKA_USER. docs/settings.md describes them."""

    model_config = SettingsConfigDict(env_prefix="NUCLEATE_", env_ignore_empty=True, frozen=True)

    data: Place = Field(default_factory=lambda: user_data_path("nucleate"))
    cache: Place = Field(default_factory=lambda: user_cache_path("nucleate"))
    encoder: Annotated[Literal["minilm", "lexical"], Lower] | None = None
    model: Place | None = None
    cache_mib: int = Field(default=512, ge=1)
    timers: bool = True
    log_format: Annotated[Literal["text", "json"], Lower] = "text"
    encryption_key: SecretStr | None = None
    calendar: Annotated[tuple[CalendarFeed, ...], NoDecode] = ()
    source: Annotated[tuple[TopicSource, ...], NoDecode] = ()

    kafka: str | None = None
    kafka_security: Annotated[Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"], Upper] = "PLAINTEXT"
    kafka_mechanism: Annotated[Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], Upper] = "PLAIN"
    kafka_user: str | None = None
    kafka_password: SecretStr | None = None
    kafka_ca_file: Place | None = None
    kafka_cert_file: Place | None = None
    kafka_key_file: Place | None = None
    topic_prefix: str = Field(default="nucleate", pattern=r"^[A-Za-z0-9._-]{1,200}$")
    partitions: int = Field(default=4, ge=1)
    replication: int = Field(default=1, ge=1)
    retention_days: float = Field(default=7, ge=0, allow_inf_nan=False)
    failover_seconds: float = Field(default=10, ge=1, le=80)
    wait_seconds: float = Field(default=60, gt=0)

    neo4j: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str = "neo4j"

    redis: SecretStr | None = None
    redis_password: SecretStr | None = None

    server_key: Annotated[SecretStr, Field(min_length=SHORTEST_KEY)] | None = None
    hosts: Names = ()
    origins: Names = ()
    rate_limit: int | None = Field(default=None, ge=0)
    body_mib: int = Field(default=8, ge=1)
    webhook: tuple[Webhook, ...] = ()
    mcp_without: Names = ()

    llm_url: str | None = Field(default=None, pattern=r"^https?://[^\s/]\S*$")
    llm_model: str | None = Field(default=None, min_length=1, max_length=256)
    llm_key: SecretStr | None = None
    llm_intents: bool = True
    llm_daily_tokens: int = Field(default=200_000, ge=0)
    llm_reply_tokens: int = Field(default=600, ge=16)
    llm_timeout_seconds: float = Field(default=60, gt=0, le=3600)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            # Pydantic's own message quotes the values, and some of them are passwords.
            problems = (
                f"{_place(each['loc'])}: {each['msg'].removeprefix('Value error, ')}"
                for each in error.errors()
            )
            raise SettingsError(f"Bad settings (NUCLEATE_* or {FILE_NAME}). {'; '.join(problems)}") from None

    @field_validator("kafka", "neo4j")
    @classmethod
    def _keep_secrets_out(cls, address: str | None) -> str | None:
        if address and "@" in address:
            raise ValueError("addresses appear in logs; give the login in the _USER and _PASSWORD settings")
        return address

    @field_validator("encryption_key")
    @classmethod
    def _require_long_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key is not None and len(key.get_secret_value().strip()) < SHORTEST_KEY:
            raise ValueError(f"has under {SHORTEST_KEY} characters; `openssl rand -base64 32` makes a key")
        return key

    @field_validator("calendar", "source", mode="before")
    @classmethod
    def _read_tables(cls, given: object) -> object:
        """A variable holds them as JSON, or one calendar as its address alone."""
        if isinstance(given, str):
            given = json.loads(given) if given.lstrip().startswith(("[", "{")) else {"url": given}
        return [
            {str(name).lower(): value for name, value in table.items()} if isinstance(table, dict) else table
            for table in (given if isinstance(given, list | tuple) else [given])
        ]

    @field_validator("calendar")
    @classmethod
    def _tell_calendars_apart(cls, feeds: tuple[CalendarFeed, ...]) -> tuple[CalendarFeed, ...]:
        if len({feed.label for feed in feeds}) < len(feeds):
            raise ValueError("give each calendar of a space a `name` of its own")
        return feeds

    @field_validator("source")
    @classmethod
    def _agree_on_starts(cls, sources: tuple[TopicSource, ...]) -> tuple[TopicSource, ...]:
        if len({(each.topic, each.start) for each in sources}) > len({each.topic for each in sources}):
            raise ValueError("a topic is read once, so its sources must have the same `start`")
        return sources

    @field_validator("llm_url")
    @classmethod
    def _keep_key_out(cls, url: str | None) -> str | None:
        if url and "@" in url.split("/")[2]:
            raise ValueError("addresses appear in logs; give the key in NUCLEATE_LLM_KEY")
        return url

    @field_validator("llm_key")
    @classmethod
    def _fit_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("has a character that no key has; copy it again")
        return SecretStr(text) if text else None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _from_file())


def _place(steps: tuple[int | str, ...]) -> str:
    """As in `source #2.fields.text`."""
    return "".join(f" #{step + 1}" if isinstance(step, int) else f".{step}" for step in steps)[1:]


def own_file() -> Path:
    return user_config_path("nucleate") / FILE_NAME


def file_in_use() -> Path | None:
    """Never one that merely lies in the working folder: an editor starts `mcp` in anybody's project."""
    if named := os.environ.get("NUCLEATE_CONFIG"):
        return Path(named).expanduser()
    return own_file() if own_file().is_file() else None


def _from_file() -> dict[str, Any]:
    path = file_in_use()
    if not os.environ.get("NUCLEATE_CONFIG") and (ignored := _other_in_working_folder(FILE_NAME, path)):
        _warn_once(
            f"{str(ignored)!r} is NOT read, so no store, cluster or encryption key that it sets is in use. "
            f"If it is yours, run `nucleate --config {FILE_NAME} COMMAND`, name it in NUCLEATE_CONFIG, "
            f"or move it to {own_file()}."
        )
    if path is None:
        return {}
    try:
        table = read_toml(path.read_bytes())
    except (OSError, ValueError) as error:
        raise SettingsError(f"Cannot read {path}: {error}") from None
    values = {name.lower().replace("-", "_").removeprefix("nucleate_"): each for name, each in table.items()}
    for name in PATH_SETTINGS:
        if isinstance(given := values.get(name), str):
            values[name] = path.absolute().parent / Path(given).expanduser()
            if not values[name].exists() and (ignored := _other_in_working_folder(given, None)):
                _warn_once(f"`{name}` in {path} means {values[name]}, beside it, and not {str(ignored)!r}.")
    return values


def _other_in_working_folder(name: str, used: Path | None) -> Path | None:
    with suppress(OSError):
        if (found := Path(name).absolute()).exists() and not (used and found.samefile(used)):
            return found
    return None


@cache
def _warn_once(text: str) -> None:
    log.warning("%s", text)
