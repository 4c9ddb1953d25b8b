-- A checksum of the program that an agent ran through wv, until its host has reported that same run.
ALTER TABLE runs ADD COLUMN program INTEGER;

-- What each subagent was asked, redacted, until it is done.
CREATE TABLE tasks (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    task TEXT NOT NULL,
    started REAL NOT NULL
);
