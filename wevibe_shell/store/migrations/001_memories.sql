-- The record is the memory. Every other column, and the index, is derived from it.
CREATE TABLE memories (
    number INTEGER PRIMARY KEY,
    shelf TEXT NOT NULL,  -- '' for the user's own memories
    id TEXT NOT NULL,
    date TEXT NOT NULL,
    type TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    project TEXT NOT NULL,
    private INTEGER NOT NULL,
    same_text INTEGER NOT NULL,  -- hashes by which a repeat is recognised
    same_fix INTEGER,
    record TEXT NOT NULL,
    UNIQUE (shelf, id)
);
CREATE INDEX memories_by_date ON memories (shelf, date);
CREATE INDEX memories_by_project ON memories (shelf, fingerprint, private);
CREATE INDEX memories_by_text ON memories (same_text);
CREATE INDEX memories_by_fix ON memories (same_fix) WHERE same_fix IS NOT NULL;

-- Its rowid is memories.number.
CREATE VIRTUAL TABLE memory_terms USING fts5 (terms, tokenize = 'ascii', detail = none, columnsize = 0);

-- Which release's terms a shelf was indexed with.
CREATE TABLE memory_shelves (shelf TEXT PRIMARY KEY, terms_version INTEGER NOT NULL);
