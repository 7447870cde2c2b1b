"""Redis, which writes no file: one would keep forgotten text, and workers refill an empty Redis."""

import shutil

from infra.commands import Command
from infra.ports import HOST
from infra.probes import probe_redis
from infra.programs import REDIS
from infra.server import LocalServer

PERSISTENCE = ("--appendonly", "no", "--save", "")


class Redis(LocalServer):
    name = "Redis"

    @property
    def ports(self) -> tuple[int, ...]:
        return (self.deployment.ports.redis,)

    def prepare(self) -> Command:
        # Redis neither reads nor deletes the append-only files of an earlier configuration.
        shutil.rmtree(self.folder / "appendonlydir", ignore_errors=True)
        return [REDIS.path(), "--bind", HOST, "--port", str(self.deployment.ports.redis), *PERSISTENCE]

    def probe(self) -> None:
        probe_redis(self.deployment)
