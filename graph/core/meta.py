"""The metadata of a space: its positions in the log, its clock, and the state of any refold."""

from datetime import datetime
from typing import NamedTuple

from pydantic import ConfigDict, Field

from nucleate.graph.core.node import Mutable

RULES_VERSION = 3
"""Raise this in any release that folds the same log into a different memory."""


class Rereading(NamedTuple):
    """How far the stored messages have been given new Readings. It goes backwards, before the refold."""

    position: int
    """The messages up to this position are still to be read."""

    known: tuple[int, int] | None = None
    """In a migration, the positions after the first and up to the second, whose records say all."""

    def takes(self, position: int) -> bool:
        return not (self.known and self.known[0] < position <= self.known[1])


class SpaceMeta(Mutable):
    """Written with every change to the space. Its `version` fences off a writer with a stale copy."""

    model_config = ConfigDict(serialize_by_alias=True)

    name: str
    version: int = 0
    """Commits so far. A commit succeeds only on the version that its writer last saw."""

    # Kept by the processor as it accepts events; a refold leaves these as they are.
    position: int = 0
    events: int = 0
    last_tick: datetime | None = None
    seq: int = 0
    announced: int = 0
    """The highest position that was ever folded. A refold sends no signals up to this position."""

    generation: int = 0
    """How many refolds the space has had."""

    encoder: str = ""
    rules: int = 0
    """The oldest version of the rules that has folded any of this generation."""

    format: int = 1
    """The stored format of its log. A space of format 1 is migrated when it is first written to."""

    rereading: Rereading | None = None
    clearing: bool = False
    """The nodes of an earlier generation are still being removed."""

    published_state: list[str] | None = Field(default=None, alias="told")
    """Each intent's last published state, recorded before a refold and cleared when the refold ends."""

    purging: bool = False
    """The current refold removes text, so no copy from before it may be kept."""

    erased: int = 0
    """The position of the latest `erase`, which is now the first event of the log."""

    wiped: int = 0
    """The position up to which erased events have left the store."""

    # Set by each sweep for messages past the retention limit, and kept up by the fold of later events.
    swept: int = 0
    """The position of the last event that the latest sweep saw."""

    oldest: float | None = None
    """The time of the oldest message that no open intent needs."""

    exempt: dict[str, float] = Field(default_factory=dict)
    """For each intent whose messages are exempt from retention, the time of the oldest one."""

    # Kept by the fold.
    folded: int = 0
    reader: int | None = None
    """The oldest version of the reader among the messages that were folded."""

    clock: datetime | None = None
    timezone: str | None = None
    guessed_zone: str | None = None
    """Set until the owner names a zone. `timezone` equals it, unless the owner writes with another offset."""

    last_folded_tick: datetime | None = None
    wake_at: datetime | None = None
    idle_at: float | None = None
    """When the idle review of concepts is due if no other event comes, in seconds since 1970."""

    keep_days: int = 0
    recent: list[int] = Field(default_factory=list)
    """The positions of the last few events that are nodes."""

    @property
    def refolding(self) -> bool:
        return self.clearing or self.folded < self.position

    @property
    def oldest_reader(self) -> int | None:
        """None if no message has been folded. The reader of format 1 counts as 0."""
        return 0 if self.format == 1 and self.events else self.reader

    @property
    def may_have_limit(self) -> bool:
        """A refold may not have reached the event that sets `keep_days`."""
        return bool(self.keep_days) or self.refolding

    @property
    def zone_known(self) -> bool:
        return bool(self.timezone and not self.guessed_zone)

    @property
    def start(self) -> int:
        """The position before the log's first event."""
        return max(self.erased - 1, 0)

    @property
    def erasing(self) -> bool:
        return self.wiped < self.start

    @property
    def empty(self) -> bool:
        """The space has had no event, or none since it was erased."""
        return self.position == self.erased

    def unfolded(self, encoder: str) -> "SpaceMeta":
        """Return the metadata of the next generation, in which nothing is folded yet."""
        fold_fields = {"folded": self.start, "recent": [], "keep_days": 0} | dict.fromkeys(
            ("reader", "clock", "timezone", "guessed_zone", "last_folded_tick", "wake_at", "idle_at")
        )
        fresh = {"generation": self.generation + 1, "encoder": encoder, "rules": RULES_VERSION}
        return self.model_copy(update=fold_fields | fresh | {"clearing": True})
