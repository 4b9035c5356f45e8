"""Moments as days and as text."""

from datetime import datetime, time, timedelta


def midnight(moment: int, days_ago: int = 0) -> int:
    day = datetime.fromtimestamp(moment).date() - timedelta(days=days_ago)
    return int(datetime.combine(day, time.min).timestamp())


def iso(moment: int) -> str:
    return (datetime(1970, 1, 1) + timedelta(seconds=moment)).isoformat() + "Z"
