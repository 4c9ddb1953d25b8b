-- Events on their way to a source, in order.
CREATE TABLE outbox (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    address TEXT NOT NULL,
    memory TEXT NOT NULL,
    event TEXT NOT NULL,
    at REAL NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    due REAL NOT NULL DEFAULT 0,
    maybe_arrived INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX outbox_by_address ON outbox (source, address);

CREATE TABLE source_rests (
    root TEXT NOT NULL,
    source TEXT NOT NULL,
    since REAL NOT NULL,
    seconds REAL NOT NULL,
    warning TEXT NOT NULL,
    PRIMARY KEY (root, source)
) WITHOUT ROWID;

CREATE TABLE source_warnings (
    session TEXT NOT NULL,
    episode INTEGER NOT NULL,  -- 0, except in a terminal session
    source TEXT NOT NULL,
    warning TEXT NOT NULL,
    told INTEGER NOT NULL DEFAULT 0,
    at REAL NOT NULL,
    PRIMARY KEY (session, episode, source)
) WITHOUT ROWID;

-- Other sources' memories that were offered here.
CREATE TABLE offered (memory TEXT PRIMARY KEY, source TEXT NOT NULL, record TEXT NOT NULL, at REAL NOT NULL);

-- The files of .wevibe/memories/ as they were last indexed.
CREATE TABLE repository_files (
    root TEXT NOT NULL,
    memory TEXT NOT NULL,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,
    problem TEXT NOT NULL,
    PRIMARY KEY (root, memory)
) WITHOUT ROWID;
