"""What the journal still holds of a forgotten memory's error, which may be where its secret came from."""

from wevibe_shell.memory.model import Memory
from wevibe_shell.store.connection import Database


def erase_past_failures(db: Database, memory: Memory) -> None:
    """Of its test, and of others with its error. An open episode keeps its own, as the rules need them."""
    key = memory.signature.key if memory.signature else ""
    error = memory.details.errors[0] if memory.details and memory.details.errors else None
    alike = "key = :key OR json_extract({}, '$.message') = :error"
    ended = "episode NOT IN (SELECT id FROM episodes)"
    values = {"key": key, "error": error}
    db.execute(f"DELETE FROM results WHERE {ended} AND ({alike.format('first')})", values)
    mended = "root NOT IN (SELECT root FROM episodes)"
    listed = "EXISTS (SELECT 1 FROM json_each(failures) WHERE json_extract(value, '$[0]') = :key)"
    db.execute(f"DELETE FROM last_reds WHERE {mended} AND ({alike.format('failure')} OR {listed})", values)
