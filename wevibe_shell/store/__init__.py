"""The SQLite database: connection and migrations."""
