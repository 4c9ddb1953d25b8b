-- The findings that each agent session was given, so that no task summary stores them as its own words.
CREATE TABLE notices (session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, text TEXT NOT NULL);
