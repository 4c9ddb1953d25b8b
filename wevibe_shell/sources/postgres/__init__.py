"""A PostgreSQL database that a team shares across repositories."""
