-- Whether a host's model has been given an accepted candidate, and its person been told of a pending one.
ALTER TABLE candidates ADD COLUMN sent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE candidates ADD COLUMN told INTEGER NOT NULL DEFAULT 0;

-- The largest block that a session's host passes on whole, if it has a limit.
CREATE TABLE caps (session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, size INTEGER NOT NULL);
