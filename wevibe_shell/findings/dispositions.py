"""What the user decided about findings, in JEV's own format, so that one file serves both reviewers."""

from wevibe_shell.findings import journal

STATUSES = ("accepted", "dismissed")


def read_dispositions(path: str) -> dict[str, str]:
    """Each id with its last status."""
    records = reversed(list(journal.newest_first(path)))
    return {str(record.get("id")): record["status"] for record in records if record.get("status") in STATUSES}


def append_disposition(path: str, finding_id: str, status: str, reason: str) -> None:
    journal.append(path, {"id": finding_id, "status": status, "reason": reason})
