CREATE TABLE wv_memories (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE CHECK (id ~ '^[0-9a-f]{1,32}$'),  -- a hash of the lesson, so sharing it twice stores it once
    shared_as text NOT NULL,  -- a hash of its local id, by which a new wording replaces the old
    record text NOT NULL CHECK (octet_length(record) <= 32768),
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX wv_memories_by_shared_as ON wv_memories (shared_as);

-- Each release's index terms, hashed with their version, so that teammates need not upgrade together.
CREATE TABLE wv_terms (
    number bigint NOT NULL REFERENCES wv_memories ON DELETE CASCADE,
    version integer NOT NULL,
    terms integer[] NOT NULL,
    era bigint[] NOT NULL,  -- lets the index itself find the newest of many
    PRIMARY KEY (number, version)
);
CREATE INDEX wv_terms_by_term ON wv_terms USING gin (terms, era) WITH (fastupdate = off);

-- The last memory that has terms of each version.
CREATE TABLE wv_indexed (version integer PRIMARY KEY, through bigint NOT NULL);

-- Outcomes and reports. The id makes one that is sent twice count once.
CREATE TABLE wv_events (
    id text PRIMARY KEY,
    memory text NOT NULL REFERENCES wv_memories (id) ON DELETE CASCADE,
    verdict text NOT NULL,  -- an outcome, or a report's reason
    note text NOT NULL CHECK (length(note) <= 2000),
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX wv_events_by_memory ON wv_events (memory);
