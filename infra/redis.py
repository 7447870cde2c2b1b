"""Redis, with an append-only file so that its data survives SIGKILL."""

from infra.commands import Command
from infra.ports import HOST
from infra.probes import ask_redis
from infra.programs import REDIS
from infra.server import LocalServer

PERSISTENCE = ("--appendonly", "yes", "--save", "")


class Redis(LocalServer):
    name = "Redis"

    @property
    def ports(self) -> tuple[int, ...]:
        return (self.site.ports.redis,)

    def prepare(self) -> Command:
        return [REDIS.path(), "--bind", HOST, "--port", str(self.site.ports.redis), *PERSISTENCE]

    def ask(self) -> None:
        ask_redis(self.site)
