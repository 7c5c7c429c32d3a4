"""Dates as people and programs spell them. All are returned in UTC, which is assumed if no zone is given."""

import re
from datetime import UTC, datetime, timedelta, timezone

from reviewdigest.problems import Unreadable, describe

_HINT = "Write it as 2026-08-16 or 2026-08-16T11:40:55Z."
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
# Only abbreviations with one meaning: CST and IST each name several zones.
_ZONES = {"edt": "-04", "est": "-05", "mdt": "-06", "pdt": "-07", "pst": "-08", "cet": "+01", "cest": "+02"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TIME = re.compile(
    r"(?:t|\bat |\b)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\b\.?)?"
    r" ?(?:z\b|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?(?!\d))?(?: \(.*\))?"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[年月日]")


def parse_date(value: object) -> datetime:
    try:
        if (
            isinstance(value, str | int | float)
            and not isinstance(value, bool)
            and len(text := str(value).strip()) < 80
        ):
            moment = _parse(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        pass
    raise Unreadable(f"expected a date, found {describe(value)}", _HINT)


def _parse(text: str) -> datetime:
    if re.fullmatch(r"\d{9,19}(?:\.\d+)?", text):
        seconds = float(text)
        while seconds > 1e11:  # pandas and JavaScript count in finer units
            seconds /= 1000
        return _EPOCH + timedelta(seconds=seconds)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    words = " ".join(text.lower().split())
    words = re.sub(rf"\b(?:{'|'.join(_ZONES)})\b(?!\))", lambda zone: _ZONES[zone[0]], words)
    time = _TIME.search(words)
    day = _day(_FILLER.sub(" ", _WEEKDAY.sub("", _TIME.sub(" ", words, 1))), text)
    return _at_time(day, time) if time else day


def _day(words: str, written: str) -> datetime:
    parts = re.findall(r"\d+|[^\s\d,./-]+", words)
    numbers = [int(part) for part in parts if part.isdigit()]
    named = [n for part in parts for n, month in enumerate(_MONTHS, 1) if len(part) > 2 and month.startswith(part)]
    if len(parts) != 3 or len(numbers) + len(named) != 3 or len(named) > 1:
        raise ValueError(written)
    if named and max(numbers) >= 1000:
        return datetime(max(numbers), named[0], min(numbers))
    if not named and numbers[0] >= 1000:
        return datetime(numbers[0], numbers[1], numbers[2])
    if numbers[-1] < 1000:
        raise Unreadable(f'"{written}" is ambiguous: the year needs four digits', _HINT)
    first, second, year = numbers
    if first != second and max(first, second) <= 12:
        raise Unreadable(f'"{written}" is ambiguous: either the day or the month may come first', _HINT)
    return datetime(year, min(first, second), max(first, second))


def _at_time(day: datetime, time: re.Match[str]) -> datetime:
    hour, minute, second, fraction, half, sign, zone_hours, zone_minutes = time.groups("")
    offset = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0))
    return day.replace(
        hour=int(hour) % 12 + 12 * (half == "p") if half else int(hour),
        minute=int(minute),
        second=int(second or 0),
        microsecond=int(fraction[:6].ljust(6, "0")),
        tzinfo=timezone(-offset if sign == "-" else offset),
    )
