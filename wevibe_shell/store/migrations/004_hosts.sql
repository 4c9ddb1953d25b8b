-- What each subagent was asked, redacted, until it is done.
CREATE TABLE tasks (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    task TEXT NOT NULL,
    started REAL NOT NULL
);

-- The findings that each agent session was given, so that no task summary stores them as its own words.
CREATE TABLE notices (session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, text TEXT NOT NULL);

-- The largest block that a session's host passes on whole, if it has a limit.
CREATE TABLE caps (session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, size INTEGER NOT NULL);
