"""Ask each server a real question in its own protocol, since ports open long before they serve."""

import socket
import struct
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from infra.deployment import NEO4J_USER, Deployment
from infra.ports import HOST

ANSWER_TIMEOUT_SECONDS = 10

KAFKA_METADATA = 3
BOLT_5_0_HANDSHAKE = bytes.fromhex("6060b017 00000005 00000000 00000000 00000000")
BOLT_HELLO, BOLT_RUN, BOLT_SUCCESS = 0x01, 0x10, 0x70

Send = Callable[[bytes], None]
Receive = Callable[[int], bytes]


def probe_kafka(deployment: Deployment) -> None:
    """Raise `OSError` unless the cluster's metadata lists a broker."""
    version, correlation, no_client_id, no_topics = 1, 1, -1, 0
    request = struct.pack(">hhihi", KAFKA_METADATA, version, correlation, no_client_id, no_topics)
    with _connection(deployment.ports.kafka) as (send, receive):
        send(struct.pack(">i", len(request)) + request)
        _size, echoed, brokers = struct.unpack(">iii", receive(12))
    if echoed != correlation or brokers < 1:
        raise ConnectionError("no broker is registered")


def probe_neo4j(deployment: Deployment) -> None:
    """Raise `OSError` unless the password is accepted and the database runs `RETURN 1`."""
    hello = {
        "user_agent": "nucleate-infra",
        "scheme": "basic",
        "principal": NEO4J_USER,
        "credentials": deployment.neo4j_password,
    }
    with _connection(deployment.ports.neo4j) as (send, receive):
        send(BOLT_5_0_HANDSHAKE)
        receive(4)
        _bolt_request(send, receive, BOLT_HELLO, hello)
        _bolt_request(send, receive, BOLT_RUN, "RETURN 1", {}, {"db": "neo4j"})


def probe_redis(deployment: Deployment) -> None:
    """Raise `OSError` unless it answers PING, which it refuses while loading its data."""
    with _connection(deployment.ports.redis) as (send, receive):
        send(b"PING\r\n")
        if (answer := receive(5)) != b"+PONG":
            raise ConnectionError(f"PING was answered with {answer!r}")


@contextmanager
def _connection(port: int) -> Iterator[tuple[Send, Receive]]:
    with (
        socket.create_connection((HOST, port), ANSWER_TIMEOUT_SECONDS) as link,
        link.makefile("rb") as reader,
    ):

        def receive(size: int) -> bytes:
            if len(data := reader.read(size)) < size:
                raise ConnectionError("the connection was closed")
            return data

        yield link.sendall, receive


def _bolt_request(send: Send, receive: Receive, tag: int, *fields: str | Mapping[str, str]) -> None:
    message = bytes([0xB0 + len(fields), tag]) + b"".join(map(_pack, fields))
    send(struct.pack(">H", len(message)) + message + b"\0\0")
    reply = b""
    # An empty chunk ends a message; before one, it only keeps the connection alive.
    while (size := int.from_bytes(receive(2))) or not reply:
        reply += receive(size)
    if reply[1] != BOLT_SUCCESS:
        raise ConnectionError("".join(chr(byte) if 32 <= byte < 127 else " " for byte in reply).strip())


def _pack(value: str | Mapping[str, str]) -> bytes:
    if isinstance(value, str):
        encoded = value.encode()
        return struct.pack(">BH", 0xD1, len(encoded)) + encoded
    return bytes([0xA0 + len(value)]) + b"".join(_pack(key) + _pack(item) for key, item in value.items())
