// A Space's `head` property holds its SpaceMeta, and `lane`, on a Space or a Reject, the name of a partition.
//
// Every query takes one map, $in. Neo4j plans a query afresh for each size class of each list
// parameter, and a map hides those sizes. The hints keep a plan that was made on an empty database good.

// name: schema
CREATE CONSTRAINT nucleate_fact IF NOT EXISTS FOR (n:StoreFact) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT nucleate_cursor IF NOT EXISTS FOR (n:Cursor) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT nucleate_space IF NOT EXISTS FOR (n:Space) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT nucleate_node IF NOT EXISTS FOR (n:Node) REQUIRE (n.space, n.id) IS UNIQUE;
CREATE CONSTRAINT nucleate_reject IF NOT EXISTS FOR (n:Reject) REQUIRE n.id IS UNIQUE;
CREATE INDEX nucleate_log IF NOT EXISTS FOR (n:Event) ON (n.space, n.position);
CREATE INDEX nucleate_signal IF NOT EXISTS FOR (n:Signal) ON (n.space, n.seq);
CREATE INDEX nucleate_signal_age IF NOT EXISTS FOR (n:Signal) ON (n.stored);
CREATE INDEX nucleate_space_lane IF NOT EXISTS FOR (n:Space) ON (n.lane);
CREATE INDEX nucleate_space_wake IF NOT EXISTS FOR (n:Space) ON (n.wake);
CREATE INDEX nucleate_reject_lane IF NOT EXISTS FOR (n:Reject) ON (n.lane);
CREATE INDEX nucleate_reject_owner IF NOT EXISTS FOR (n:Reject) ON (n.owner);
CALL db.awaitIndexes(25)

// name: fact
MATCH (f:StoreFact {key: $in.key}) RETURN collect(f.value)

// name: record
MERGE (f:StoreFact {key: $in.key})
SET f.value = CASE WHEN $in.replace THEN $in.value ELSE coalesce(f.value, $in.value) END
RETURN f.value

// name: facts
MATCH (f:StoreFact) RETURN collect([f.key, f.value])

// name: clear
MATCH (n:Node|Signal|Reject|Space|Cursor)
WITH n LIMIT $in.limit
DETACH DELETE n
RETURN count(*)

// name: commit
// One statement, so that a frozen worker holds no locks. `SET n.version = n.version + 1` locks before
// it reads, which `WHERE n.version = …` would not. This is the fence: Cypher cannot raise an error, so an
// unexpected version divides by zero, which `Neo4jConnection` reports as a `FencedError`.
CALL () {
    UNWIND $in.cursors AS row
    MATCH (c:Cursor {name: row[0]}) USING INDEX SEEK c:Cursor(name)
    SET c.version = c.version + 1
    SET c.offset = row[1]
    RETURN count(CASE c.version WHEN row[2] + 1 THEN 1 END) AS cursors
}
CALL () {
    UNWIND $in.metas AS row
    MERGE (s:Space {name: row.name}) ON CREATE SET s.version = 0, s.relayed = 0
    SET s.version = s.version + 1
    SET s += row.properties
    RETURN count(CASE s.version WHEN row.version + 1 THEN 1 END) AS metas
}
WITH 1 / toInteger(cursors + metas = size($in.cursors) + size($in.metas)) AS held WHERE held = 1
CALL () {
    UNWIND $in.nodes AS row
    MERGE (n:Node {space: row.properties.space, id: row.properties.id})
    ON CREATE SET n:$(row.label)
    SET n = row.properties
}
CALL () {
    UNWIND $in.events AS row
    CREATE (e:Node:Event {
        space: row[0], position: row[2], id: row[3], event_id: row[4], digest: row[5],
        received: row[6], origin: row[7], body: row[8], at: row[9], text: row[10], anchors: row[11],
        imported: row[12], home: row[13], reading: row[14], recorded: row[15]
    })
    WITH e, row UNWIND row[1] AS edge
    MATCH (b:Node {space: row[0], id: edge[2]}) USING INDEX SEEK b:Node(space, id)
    CREATE (e)-[:$(edge[1]) {weight: edge[3], position: edge[4]}]->(b)
}
CALL () {
    UNWIND $in.unlinked AS row
    MATCH (a:Node {space: row[0], id: row[1]}) USING INDEX SEEK a:Node(space, id)
    MATCH (a)-[r]->(b) WHERE type(r) = row[2] AND b.id = row[3]
    DELETE r
}
CALL () {
    UNWIND $in.edges AS row
    MATCH (a:Node {space: row[0], id: row[1]}) USING INDEX SEEK a:Node(space, id)
    MATCH (b:Node {space: row[0], id: row[3]}) USING INDEX SEEK b:Node(space, id)
    CREATE (a)-[:$(row[2]) {weight: row[4], position: row[5]}]->(b)
}
CALL () {
    UNWIND $in.removed AS row
    MATCH (n:Node {space: row[0], id: row[1]}) USING INDEX SEEK n:Node(space, id)
    DETACH DELETE n
}
CALL () {
    UNWIND $in.signals AS row
    CREATE (:Signal {space: row[0], seq: row[1], type: row[2], body: row[3], stored: $in.now})
}
CALL () {
    UNWIND $in.rejects AS row
    MERGE (r:Reject {id: row[0]})
    SET r.space = row[1], r.body = row[2], r.lane = row[3], r.stored = $in.now
    // An index holds no nulls, and rejects with no space must be found too.
    SET r.owner = coalesce(row[1], '')
}
CALL () {
    UNWIND $in.rewritten_events AS row
    MATCH (e:Event {space: row[0], position: row[1]}) USING INDEX SEEK e:Event(space, position)
    SET e.id = row[2], e.event_id = row[3], e.digest = row[4], e.received = row[5], e.origin = row[6],
        e.body = row[7], e.at = row[8], e.text = row[9], e.anchors = row[10], e.imported = row[11], e.home = row[12],
        e.reading = row[13], e.recorded = row[14]
}
CALL () {
    UNWIND $in.rewritten_signals AS row
    MATCH (g:Signal {space: row[0], seq: row[1]}) USING INDEX SEEK g:Signal(space, seq)
    SET g.type = row[2], g.body = row[3]
}
CALL () {
    UNWIND $in.removed_events AS row
    MATCH (e:Event {space: row[0], position: row[1]}) USING INDEX SEEK e:Event(space, position)
    DETACH DELETE e
}
CALL () {
    UNWIND $in.removed_signals AS row
    MATCH (g:Signal {space: row[0], seq: row[1]}) USING INDEX SEEK g:Signal(space, seq)
    DELETE g
}
CALL () {
    UNWIND $in.removed_rejects AS id
    MATCH (r:Reject {id: id}) USING INDEX SEEK r:Reject(id)
    DELETE r
}
RETURN held

// name: prune
CALL () {
    MATCH (g:Signal) USING INDEX g:Signal(stored) WHERE g.stored < $in.before
    MATCH (s:Space {name: g.space}) USING INDEX SEEK s:Space(name) WHERE s.lane IS NULL OR g.seq <= s.relayed
    RETURN g AS old
    UNION ALL
    MATCH (r:Reject) WHERE r.stored < $in.before AND r.lane IS NULL
    RETURN r AS old
}
WITH old LIMIT $in.limit
DELETE old
RETURN count(*)

// name: lock
MATCH (s:Space {name: $in.space}) SET s.version = s.version RETURN count(s)

// name: all_metas
MATCH (s:Space) RETURN collect([s.version, s.head])

// name: metas
UNWIND $in.names AS name
MATCH (s:Space {name: name}) USING INDEX SEEK s:Space(name)
RETURN collect([s.version, s.head])

// name: spaces
// It takes the writers' locks, in their order, since a reader can otherwise see half a commit.
CALL () {
    UNWIND $in.names AS name
    MATCH (s:Space {name: name}) USING INDEX SEEK s:Space(name)
    SET s.version = s.version
    RETURN collect(s) AS locked
}
UNWIND locked AS s
CALL (s) {
    UNWIND CASE WHEN s.clearing THEN [] ELSE $in.ranges END AS range
    MATCH (n:Node {space: s.name}) USING INDEX SEEK n:Node(space, id) WHERE range[0] <= n.id < range[1]
    RETURN collect(n) AS nodes
}
CALL (nodes) {
    UNWIND nodes AS a
    MATCH (a)-[r]->(b)
    RETURN collect([a.id, type(r), b.id, r.weight, r.position]) AS edges
}
CALL (s) {
    UNWIND s.recent AS position
    MATCH (e:Event {space: s.name, position: position}) USING INDEX SEEK e:Event(space, position)
    RETURN collect([
        e.position, e.id, e.event_id, e.digest, e.received, e.origin, e.body, e.at, e.text, e.anchors,
        e.imported, e.home, e.reading, e.recorded
    ]) AS recent
}
RETURN collect([[s.version, s.head], [n IN nodes | n.row], edges, recent])

// name: known
UNWIND $in.ids AS row
UNWIND row[1] AS id
MATCH (e:Node {space: row[0], id: id}) USING INDEX SEEK e:Node(space, id)
RETURN collect([row[0], id, e.digest, e.origin])

// name: events
MATCH (e:Event {space: $in.space}) USING INDEX SEEK e:Event(space, position)
WHERE $in.after < e.position <= $in.until
WITH e ORDER BY e.position
RETURN collect([
    e.position, e.id, e.event_id, e.digest, e.received, e.origin, e.body, e.at, e.text, e.anchors,
    e.imported, e.home, e.reading, e.recorded
])

// name: events_at
UNWIND $in.positions AS position
MATCH (e:Event {space: $in.space, position: position}) USING INDEX SEEK e:Event(space, position)
RETURN collect([
    e.position, e.id, e.event_id, e.digest, e.received, e.origin, e.body, e.at, e.text, e.anchors,
    e.imported, e.home, e.reading, e.recorded
])

// name: events_named
UNWIND $in.ids AS id
MATCH (e:Node {space: $in.space, id: id}) USING INDEX SEEK e:Node(space, id) WHERE e:Event
RETURN collect([
    e.position, e.id, e.event_id, e.digest, e.received, e.origin, e.body, e.at, e.text, e.anchors,
    e.imported, e.home, e.reading, e.recorded
])

// name: due_spaces
MATCH (s:Space) USING INDEX SEEK s:Space(wake) WHERE s.wake <= $in.until
WITH s ORDER BY s.wake
RETURN collect(s.name)

// name: nodes
UNWIND $in.ranges AS range
MATCH (n:Node {space: $in.space}) USING INDEX SEEK n:Node(space, id) WHERE range[0] <= n.id < range[1]
WITH n LIMIT $in.limit
RETURN collect(n.row)

// name: edges
UNWIND $in.ranges AS range
MATCH (a:Node {space: $in.space}) USING INDEX SEEK a:Node(space, id) WHERE range[0] <= a.id < range[1]
MATCH (a)-[r]->(b)
RETURN collect([a.id, type(r), b.id, r.weight, r.position])

// name: edges_from
UNWIND $in.ids AS id
MATCH (a:Node {space: $in.space, id: id}) USING INDEX SEEK a:Node(space, id)
MATCH (a)-[r]->(b)
RETURN collect([id, type(r), b.id, r.weight, r.position])

// name: edges_to
UNWIND $in.ids AS id
MATCH (b:Node {space: $in.space, id: id}) USING INDEX SEEK b:Node(space, id)
MATCH (a)-[r]->(b)
RETURN collect([a.id, type(r), id, r.weight, r.position])

// name: evidence
UNWIND $in.ids AS id
MATCH (n:Node {space: $in.space, id: id}) USING INDEX SEEK n:Node(space, id)
CALL (n) {
    MATCH (n)<--(e) WHERE e.event_id IS NOT NULL
    WITH DISTINCT e ORDER BY e.position
    RETURN collect([e.position, e.event_id]) AS evidence
}
RETURN collect([id, evidence])

// name: count_by_status
UNWIND $in.ranges AS range
MATCH (n:Node {space: $in.space}) USING INDEX SEEK n:Node(space, id) WHERE range[0] <= n.id < range[1]
WITH n.status AS status, count(*) AS nodes
RETURN collect([status, nodes])

// name: signals
MATCH (g:Signal {space: $in.space}) USING INDEX SEEK g:Signal(space, seq) WHERE g.seq > $in.after
WITH g ORDER BY g.seq LIMIT $in.limit
RETURN collect([g.space, g.seq, g.type, g.body])

// name: signal_times
MATCH (g:Signal {space: $in.space}) USING INDEX SEEK g:Signal(space, seq) WHERE g.seq > $in.after
WITH g ORDER BY g.seq LIMIT $in.limit
RETURN collect([g.seq, g.stored])

// name: rejects
UNWIND $in.ids AS id
MATCH (r:Reject {id: id}) USING INDEX SEEK r:Reject(id)
WITH r ORDER BY r.stored, r.id
RETURN collect([r.id, r.space, r.body, r.lane])

// name: rejects_of
MATCH (r:Reject {owner: $in.owner}) USING INDEX SEEK r:Reject(owner)
WITH r ORDER BY r.stored, r.id
RETURN collect([r.id, r.space, r.body, r.lane])

// name: cursors
UNWIND $in.names AS name
MATCH (c:Cursor {name: name}) USING INDEX SEEK c:Cursor(name)
RETURN collect([c.name, c.offset, c.version])

// name: all_cursors
MATCH (c:Cursor) WITH c ORDER BY c.name RETURN collect([c.name, c.offset, c.version])

// name: claim
UNWIND $in.names AS name
MERGE (c:Cursor {name: name}) ON CREATE SET c.offset = -1, c.version = 0
SET c.version = c.version + 1
RETURN collect([c.name, c.offset, c.version])

// name: pending_outbox
CALL () {
    MATCH (s:Space) USING INDEX SEEK s:Space(lane) WHERE s.lane IN $in.partitions
    RETURN collect([s.name, s.relayed]) AS spaces
}
CALL () {
    MATCH (r:Reject) USING INDEX SEEK r:Reject(lane) WHERE r.lane IN $in.partitions
    WITH r ORDER BY r.stored, r.id
    RETURN collect([r.id, r.space, r.body, r.lane]) AS rejects
}
RETURN [spaces, rejects]

// name: mark_published
CALL () {
    UNWIND $in.spaces AS row
    MATCH (s:Space {name: row[0]}) USING INDEX SEEK s:Space(name)
    SET s.relayed = CASE WHEN row[1] > s.relayed THEN row[1] ELSE s.relayed END
    SET s.lane = CASE s.version WHEN row[2] THEN null ELSE s.lane END
}
CALL () {
    UNWIND $in.rejects AS id
    MATCH (r:Reject {id: id}) USING INDEX SEEK r:Reject(id)
    REMOVE r.lane
}
RETURN 1

// name: settings
SHOW SETTINGS YIELD name, value WHERE name IN $in.names RETURN collect([name, value])
