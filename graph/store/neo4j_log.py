"""How long Neo4j's transaction log, which has every value that was written, keeps its files."""

import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass

from nucleate.graph.store.errors import StoreError
from nucleate.graph.store.neo4j_connection import Neo4jAddress, Neo4jConnection

FILE_SIZE = "db.tx_log.rotation.size"
POLICY = "db.tx_log.rotation.retention_policy"
CHECKPOINT = "db.checkpoint"
CHECKPOINT_INTERVAL = "db.checkpoint.interval.time"

LARGEST_FILLED_BYTES = 32 << 20
"""Filling a larger file several times a day would cost more writes than a quiet server should have."""

BYTES = {"B": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "TiB": 1 << 40}
SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "hours": 3600, "days": 86400}


@dataclass(frozen=True)
class LogSettings:
    file_bytes: int
    policy: str
    checkpoint_seconds: float | None
    """None where checkpoints, which prune the log, do not come by time."""

    @property
    def fillable(self) -> bool:
        return self.file_bytes <= LARGEST_FILLED_BYTES

    @property
    def seconds_kept(self) -> float | None:
        """How long a full file stays. None for a policy that goes by size or count, or keeps all."""
        if self.checkpoint_seconds is None:
            return None
        if self.policy in ("keep_none", "false"):
            return self.checkpoint_seconds
        age = re.match(r"(\d+) +(hours|days)\b", self.policy)
        return int(age[1]) * SECONDS[age[2]] + self.checkpoint_seconds if age else None


def log_settings(address: Neo4jAddress) -> LogSettings | None:
    """None if Neo4j will not show them, as to a user without the privilege."""
    names = [FILE_SIZE, POLICY, CHECKPOINT, CHECKPOINT_INTERVAL]
    try:
        with closing(Neo4jConnection(address)) as connection:
            values = dict(connection.run("settings", names=names))
    except StoreError:
        return None
    if len(values) < len(names):
        return None
    periodic = values[CHECKPOINT].lower() == "periodic"
    interval = _amount(values[CHECKPOINT_INTERVAL], SECONDS) if periodic else None
    return LogSettings(round(_amount(values[FILE_SIZE], BYTES)), values[POLICY], interval)


def _amount(text: str, units: Mapping[str, float]) -> float:
    """Of a text such as `8.00MiB` or `1h30m`."""
    parts = re.findall(r"([\d.,]+)([A-Za-z]+)", text)
    return sum(float(number.replace(",", ".")) * units.get(unit, 0) for number, unit in parts)
