"""A Java server's jars, resolved by Maven once for each user."""

import hashlib
import tempfile
from dataclasses import dataclass
from pathlib import Path

from infra.commands import announce, run
from infra.files import cache_folder, locked
from infra.programs import JAVA, MAVEN

COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
POM = """\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>nucleate</groupId><artifactId>server</artifactId><version>1</version>
  <packaging>pom</packaging>
  <dependencies>{}</dependencies>
</project>
"""
DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"

JVM_FLAGS = (
    # On a few cores, G1's concurrent threads compete with the server and its clients.
    "-XX:+UseParallelGC",
    # Loading classes would otherwise set off several full collections during start-up.
    "-XX:MetaspaceSize=256m",
    "-XX:+ExitOnOutOfMemoryError",
    # Its memory-mapped file stalls pauses on a busy disk, and outlives a killed server.
    "-XX:-UsePerfData",
    "-Djava.awt.headless=true",
    "-Djava.net.preferIPv4Stack=true",
)
# For set-up tools only: they end before the optimising compiler would pay.
TOOL_FLAGS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


@dataclass(frozen=True)
class Jars:
    name: str
    coordinates: tuple[str, ...]  # group:artifact:version

    @property
    def folder(self) -> Path:
        digest = hashlib.sha256(" ".join(self.coordinates).encode()).hexdigest()[:12]
        return cache_folder() / f"{self.name.lower()}-{digest}"

    def classpath(self) -> str:
        if not self.folder.is_dir():
            # One lock for all servers, because Maven's own repository is not safe for two writers.
            with locked(cache_folder() / "maven.lock"):
                if not self.folder.is_dir():
                    self._resolve()
        return str(self.folder / "*")

    def _resolve(self) -> None:
        announce(f"Fetching {self.name} with Maven (first run only)")
        dependencies = "".join(DEPENDENCY.format(*each.split(":")) for each in self.coordinates)
        with tempfile.TemporaryDirectory(dir=cache_folder()) as name:
            temporary = Path(name)
            (temporary / "pom.xml").write_text(POM.format(dependencies))
            run(
                f"fetch {self.name} with Maven",
                [MAVEN.path(), "-B", "-q", COPY_GOAL, "-DincludeScope=runtime", "-DoutputDirectory=lib"],
                cwd=temporary,
                env={"JAVA_HOME": str(JAVA.path().parents[1])},
            )
            (temporary / "lib").rename(self.folder)
