from datetime import UTC, datetime

ISSUED = datetime(2024, 3, 1, tzinfo=UTC)


def days_overdue(due):
    return (datetime.now() - due).days
