"""Looking for a word wherever a mode keeps anything."""

from pathlib import Path

from tests.streams.kafka.rig import cypher


def in_folder(folder, word):
    return [path.name for path in Path(folder).iterdir() if word.encode() in path.read_bytes().lower()]


def in_cluster(rig, word):
    query = "MATCH (n) RETURN properties(n) AS p UNION ALL MATCH ()-[r]->() RETURN properties(r) AS p"
    values = [record["p"] for record in cypher(rig.servers, query).records]
    for key in rig.redis.scan_iter(f"{rig.prefix}:*"):
        values.append(rig.redis.hgetall(key) if rig.redis.type(key) == b"hash" else rig.redis.get(key))
    return [value for value in values if word in repr(value).lower()]
