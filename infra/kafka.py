"""One Kafka node, with a plain listener and a SASL_SSL one."""

import shlex

from infra.commands import Command, run
from infra.deployment import KAFKA_USER, Deployment
from infra.files import write_private
from infra.jars import JVM_FLAGS, TOOL_FLAGS, Jars
from infra.ports import HOST
from infra.probes import probe_kafka
from infra.programs import JAVA
from infra.server import LocalServer

JARS = Jars("Kafka", ("org.apache.kafka:kafka_2.13:4.2.1", "org.slf4j:slf4j-simple:1.7.36"))
SERVER_FLAGS = ("-Xms512m", "-Xmx512m", "-Dorg.slf4j.simpleLogger.showDateTime=true")
# Relative to the broker's working folder, so that they serve in a container too.
PROPERTIES, KEYSTORE = "server.properties", "keystore.p12"


def properties(deployment: Deployment, *, bind: str = HOST) -> str:
    ports = deployment.ports
    return f"""\
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@{HOST}:{ports.kafka_controller}
controller.listener.names=CONTROLLER
inter.broker.listener.name=PLAINTEXT
listeners=PLAINTEXT://{bind}:{ports.kafka},SECURED://{bind}:{ports.kafka_secured},\
CONTROLLER://{HOST}:{ports.kafka_controller}
advertised.listeners=PLAINTEXT://{HOST}:{ports.kafka},SECURED://{HOST}:{ports.kafka_secured}
listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SECURED:SASL_SSL
listener.name.secured.sasl.enabled.mechanisms=PLAIN
listener.name.secured.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule \
required user_{KAFKA_USER}="{deployment.kafka_password}";
ssl.keystore.type=PKCS12
ssl.keystore.location={KEYSTORE}
ssl.keystore.password={deployment.kafka_password}
log.dirs=data
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
offsets.retention.minutes=43200
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
auto.create.topics.enable=false
"""


def certificate_arguments(deployment: Deployment) -> tuple[list[str], list[str]]:
    """Two keytool calls: one makes a certificate that is its own authority, one exports it as PEM."""
    store = f"-alias kafka -storetype PKCS12 -keystore {KEYSTORE} -storepass {deployment.kafka_password}"
    make = (
        f"-genkeypair {store} -keyalg EC -validity 3650 -dname CN={HOST} -ext san=ip:{HOST} "
        # Python 3.13 and later verify strictly, and refuse an authority without these two.
        "-ext bc:critical=ca:true -ext ku:critical=digitalSignature,keyCertSign"
    )
    return shlex.split(make), shlex.split(f"-exportcert {store} -rfc -file {deployment.ca_file.name}")


def format_arguments(deployment: Deployment) -> list[str]:
    return ["format", f"--cluster-id={deployment.cluster_id}", "-c", PROPERTIES, "--ignore-formatted"]


class Kafka(LocalServer):
    name = "Kafka"

    @property
    def ports(self) -> tuple[int, ...]:
        return (
            self.deployment.ports.kafka,
            self.deployment.ports.kafka_controller,
            self.deployment.ports.kafka_secured,
        )

    def prepare(self) -> Command:
        java, classpath = JAVA.path(), JARS.classpath()
        write_private(self.folder / PROPERTIES, properties(self.deployment))
        if not self.deployment.ca_file.exists():
            (self.folder / KEYSTORE).unlink(missing_ok=True)
            for arguments in certificate_arguments(self.deployment):
                run("make Kafka's certificate", [java.with_name("keytool"), *arguments], cwd=self.folder)
        if not (self.folder / "data/meta.properties").exists():
            tool: Command = [java, *TOOL_FLAGS, "-cp", classpath, "kafka.tools.StorageTool"]
            run("format Kafka's storage", [*tool, *format_arguments(self.deployment)], cwd=self.folder)
        return [java, *JVM_FLAGS, *SERVER_FLAGS, "-cp", classpath, "kafka.Kafka", PROPERTIES]

    def probe(self) -> None:
        probe_kafka(self.deployment)
