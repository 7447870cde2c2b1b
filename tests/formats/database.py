"""All that is in a Neo4j database, copied out and in without any of Nucleate's code."""

from tests.streams.kafka.rig import cypher

NODES = "MATCH (n) RETURN elementId(n), labels(n), properties(n)"
EDGES = "MATCH (a)-[r]->(b) RETURN elementId(a), type(r), elementId(b), properties(r)"
INDEXES = """
SHOW INDEXES YIELD name, labelsOrTypes, properties WHERE name STARTS WITH 'nucleate_'
RETURN name, labelsOrTypes, properties ORDER BY name
"""
LOAD = """
UNWIND $nodes AS row
CREATE (n:$(row[0])) SET n = row[1]
WITH collect(n) AS made
UNWIND $edges AS row
WITH made[row[0]] AS a, made[row[2]] AS b, row
CREATE (a)-[r:$(row[1])]->(b) SET r = row[3]
"""


def dump(servers):
    nodes, edges = (cypher(servers, query).records for query in (NODES, EDGES))
    place = {element: number for number, (element, *_) in enumerate(nodes)}
    return {
        "indexes": indexes(servers),
        "nodes": [[labels, properties] for _, labels, properties in nodes],
        "edges": [
            [place[source], kind, place[target], properties] for source, kind, target, properties in edges
        ],
    }


def load(servers, dumped):
    cypher(servers, "MATCH (n) DETACH DELETE n")
    cypher(servers, LOAD, nodes=dumped["nodes"], edges=dumped["edges"])


def indexes(servers):
    return [list(record) for record in cypher(servers, INDEXES).records]
