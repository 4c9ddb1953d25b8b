-- Agent sessions that have taken a step. A subagent's has a parent.
CREATE TABLE sessions (id TEXT PRIMARY KEY, root TEXT NOT NULL, parent TEXT, at REAL NOT NULL);

-- A memory offered to one session. `text` is exactly what the card shows and the block holds.
CREATE TABLE candidates (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    root TEXT NOT NULL,
    memory TEXT NOT NULL,
    source TEXT NOT NULL,
    text TEXT NOT NULL,
    card TEXT NOT NULL,
    tickets TEXT NOT NULL DEFAULT '[]',  -- the sources to tell what becomes of it, as JSON
    state TEXT NOT NULL CHECK (state IN ('pending', 'accepted', 'denied', 'skipped', 'withdrawn')),
    put_off INTEGER NOT NULL DEFAULT 0,  -- a live reviewer left it undecided, so no turn waits for it
    told INTEGER NOT NULL DEFAULT 0,  -- its host has told the person that it waits
    sent INTEGER NOT NULL DEFAULT 0,  -- a host that can only append has given it to the model
    position INTEGER NOT NULL DEFAULT 0,  -- in the block
    inherited_from TEXT,  -- the session in which a person accepted it, if that is another
    at REAL NOT NULL
);
CREATE INDEX candidates_by_session ON candidates (session);
CREATE INDEX candidates_by_memory ON candidates (memory);

-- The open episodes that a candidate was recalled for.
CREATE TABLE recalled_for (
    candidate INTEGER NOT NULL REFERENCES candidates ON DELETE CASCADE,
    episode INTEGER NOT NULL,
    PRIMARY KEY (candidate, episode)
) WITHOUT ROWID;
CREATE INDEX recalled_for_by_episode ON recalled_for (episode);

-- Accepted memories whose episode has not ended yet.
CREATE TABLE serves (
    episode INTEGER NOT NULL,
    memory TEXT NOT NULL,
    source TEXT NOT NULL,
    session TEXT NOT NULL,
    red_again INTEGER NOT NULL DEFAULT 0,
    tickets TEXT NOT NULL DEFAULT '[]',
    receipt TEXT,  -- shared by the serves that their sources were told of as one
    PRIMARY KEY (episode, memory)
) WITHOUT ROWID;

CREATE TABLE evidence (
    memory TEXT PRIMARY KEY,
    worked INTEGER NOT NULL DEFAULT 0,
    didnt_work INTEGER NOT NULL DEFAULT 0,
    unobserved INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    memory TEXT NOT NULL,
    text_digest TEXT NOT NULL,
    choice TEXT NOT NULL CHECK (choice IN ('accept', 'deny', 'block', 'report')),
    reason TEXT NOT NULL,
    note TEXT NOT NULL,
    at REAL NOT NULL
);

-- The digest keeps the same text out when it comes back under another id.
CREATE TABLE blocked (memory TEXT PRIMARY KEY, text_digest TEXT NOT NULL, tickets TEXT NOT NULL) WITHOUT ROWID;
