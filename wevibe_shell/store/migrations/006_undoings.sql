-- A JSON list of digests: the changes that would undo the edits that left an episode red.
ALTER TABLE episodes ADD COLUMN undoings TEXT NOT NULL DEFAULT '[]';
