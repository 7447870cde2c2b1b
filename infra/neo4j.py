"""Neo4j Community, speaking Bolt only."""

from infra.commands import Command, run
from infra.files import write_private
from infra.jars import JVM_FLAGS, TOOL_FLAGS, Jars
from infra.ports import HOST
from infra.probes import probe_neo4j
from infra.programs import JAVA
from infra.server import LocalServer

JARS = Jars("Neo4j", ("org.neo4j:neo4j:5.26.30",))
HEAP = ("-Xms1g", "-Xmx2g")
OPENS = tuple(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch"))
SETTINGS = {
    "server.http.enabled": "false",
    "server.memory.pagecache.size": "512m",
    "dbms.usage_report.enabled": "false",
    "db.tx_log.preallocate": "false",
    # Forgotten text stays in a log file until the file is full, and then until it is pruned.
    "db.tx_log.rotation.size": "8m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    # These two free the locks of a frozen worker.
    "db.transaction.timeout": "30s",
    "db.lock.acquisition.timeout": "10s",
}


class Neo4j(LocalServer):
    name = "Neo4j"

    @property
    def ports(self) -> tuple[int, ...]:
        return (self.deployment.ports.neo4j,)

    def prepare(self) -> Command:
        java: Command = [JAVA.path(), *OPENS, "-cp", JARS.classpath()]
        conf = self.folder / "conf"
        settings = {**SETTINGS, "server.bolt.listen_address": f"{HOST}:{self.deployment.ports.neo4j}"}
        write_private(conf / "neo4j.conf", "".join(f"{key}={value}\n" for key, value in settings.items()))
        if not (self.folder / "data/dbms/auth.ini").exists():
            tool = [
                "org.neo4j.cli.AdminTool",
                "dbms",
                "set-initial-password",
                "--",
                self.deployment.neo4j_password,
            ]
            env = {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(conf)}
            run("set Neo4j's password", [*java, *TOOL_FLAGS, *tool], cwd=self.folder, env=env)
        options = [f"--home-dir={self.folder}", f"--config-dir={conf}", "--console-mode"]
        return [*java, *JVM_FLAGS, *HEAP, "org.neo4j.server.CommunityEntryPoint", *options]

    def probe(self) -> None:
        probe_neo4j(self.deployment)
