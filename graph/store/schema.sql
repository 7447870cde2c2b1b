CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE spaces (
    name TEXT PRIMARY KEY,
    version INTEGER NOT NULL,
    head TEXT NOT NULL,
    wake_at REAL,
    lane TEXT,
    relayed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX spaces_waking ON spaces (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX spaces_marked ON spaces (lane) WHERE lane IS NOT NULL;

CREATE TABLE events (
    space TEXT NOT NULL,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    event_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    received TEXT NOT NULL,
    origin TEXT NOT NULL,
    body TEXT NOT NULL,
    at TEXT NOT NULL,
    text TEXT NOT NULL,
    anchors TEXT,
    imported TEXT,
    home TEXT,
    reading TEXT,
    recorded TEXT,
    UNIQUE (space, position),
    UNIQUE (space, id)
);

CREATE TABLE nodes (
    space TEXT NOT NULL,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    status TEXT,
    position INTEGER NOT NULL,
    fields TEXT NOT NULL,
    UNIQUE (space, id)
);

CREATE TABLE edges (
    space TEXT NOT NULL,
    source TEXT NOT NULL,
    type TEXT NOT NULL,
    target TEXT NOT NULL,
    weight REAL NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (space, target, source, type)
) WITHOUT ROWID;
CREATE INDEX edges_by_source ON edges (space, source);

CREATE TABLE signals (
    space TEXT NOT NULL,
    seq INTEGER NOT NULL,
    type TEXT NOT NULL,
    body TEXT NOT NULL,
    stored REAL NOT NULL,
    UNIQUE (space, seq)
);
CREATE INDEX signals_by_age ON signals (stored);

CREATE TABLE rejects (id TEXT PRIMARY KEY, space TEXT, body TEXT NOT NULL, lane TEXT, stored REAL NOT NULL);
CREATE INDEX rejects_by_space ON rejects (space);

CREATE TABLE cursors (name TEXT PRIMARY KEY, offset INTEGER NOT NULL, version INTEGER NOT NULL) WITHOUT ROWID;
