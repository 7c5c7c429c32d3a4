"""Dates as addresses, feeds and exports spell them, in any language."""

from datetime import UTC, datetime, time, timedelta

UNDATED = datetime.min.replace(tzinfo=UTC)
LATEST_MOMENT = 10**14  # milliseconds; a later one is no date


def from_milliseconds(moment: int) -> datetime | None:
    if not 0 < moment <= LATEST_MOMENT:
        return None
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=moment // 1000)


def month_of(moment: datetime) -> str:
    return f"{moment.year:04d}-{moment.month:02d}"


def week_of(moment: datetime) -> str:
    iso = moment.isocalendar()
    return f"{iso.year:04d}-W{iso.week:02d}"


def has_time(moment: datetime) -> bool:
    """A date that was given without one is held as midnight."""
    return moment.time() != time.min


def timestamp(moment: datetime | None) -> str:
    """Atom requires a date, so an undated review gets one that no reader can mistake for real."""
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z") if moment else "1970-01-01T00:00:00Z"
