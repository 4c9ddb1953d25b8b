CREATE TABLE counters (name TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID;

-- The latest runs. `ended` stays empty for a green run with no open episode.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    root TEXT NOT NULL,
    session TEXT NOT NULL,
    started REAL NOT NULL,
    ended REAL,
    program INTEGER  -- a checksum of what an agent ran through wv, until its host has reported that same run
);

-- The project as a red run saw it, kept while it is some open episode's last red.
CREATE TABLE reds (
    id INTEGER PRIMARY KEY,  -- the run's
    root TEXT NOT NULL,
    session TEXT NOT NULL,
    at REAL NOT NULL,
    invocation TEXT NOT NULL,
    snapshot TEXT NOT NULL,
    surroundings TEXT NOT NULL
);
CREATE INDEX reds_by_root ON reds (root);

-- Redacted copies of the files in those snapshots, by content id.
CREATE TABLE copies (root TEXT NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (root, id));

-- Open episodes only: one that ends is deleted.
CREATE TABLE episodes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root TEXT NOT NULL,
    key TEXT NOT NULL,
    last_red INTEGER NOT NULL REFERENCES reds,
    reds INTEGER NOT NULL,
    quiet_since REAL,  -- the start of the run before its first red
    first_head TEXT NOT NULL,
    attempts TEXT NOT NULL,
    failure TEXT NOT NULL,
    UNIQUE (root, key)
);
CREATE INDEX episodes_by_red ON episodes (last_red);

-- What the last red in a worktree was, and what came of it.
CREATE TABLE worktrees (
    root TEXT PRIMARY KEY,
    at REAL NOT NULL,
    key TEXT NOT NULL,
    failure TEXT NOT NULL,
    recall TEXT NOT NULL,
    capture TEXT NOT NULL DEFAULT ''
);

CREATE TABLE flaky (
    key TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    test TEXT NOT NULL,
    times INTEGER NOT NULL,
    at REAL NOT NULL
);
