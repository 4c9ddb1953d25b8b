from datetime import UTC, datetime

SENT = datetime(2024, 6, 1, tzinfo=UTC)


def hours_in_transit(sent):
    elapsed = datetime.now() - sent
    return elapsed.total_seconds() / 3600
