"""Dates, counts and names as pages spell them, whatever the machine's locale."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_BETWEEN_AUTHORS = re.compile(r"[({]|[)}]|\\.|,? and |[,;](?! ?(?:Jr|Sr|II|III)\b)")


def day(moment: date) -> str:
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"


def month(year_and_month: str) -> str:
    year, number = year_and_month.split("-")
    return f"{_MONTHS[int(number) - 1]} {int(year)}"


def month_of(moment: datetime) -> str:
    return f"{moment.year:04d}-{moment.month:02d}"


def week_of(moment: datetime) -> str:
    iso = moment.isocalendar()
    return f"{iso.year:04d}-W{iso.week:02d}"


def week(iso_week: str) -> str:
    """Its days, as "10–16 August 2026"."""
    monday = date.fromisocalendar(int(iso_week[:4]), int(iso_week[6:]), 1)
    sunday = date.fromordinal(min(monday.toordinal() + 6, date.max.toordinal()))
    if monday.month == sunday.month:
        return f"{monday.day}–{day(sunday)}"
    first = day(monday) if monday.year != sunday.year else day(monday).rpartition(" ")[0]
    return f"{first} – {day(sunday)}"


def has_time(moment: datetime) -> bool:
    """A date that was given without one is held as midnight."""
    return moment.time() != time.min


def timestamp(moment: datetime | None) -> str:
    """Atom requires a date, so an undated review gets one that no reader can mistake for real."""
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z") if moment else "1970-01-01T00:00:00Z"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def in_units(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"


def sentence_case(text: str) -> str:
    """For known values, which are lower case. One with a capital was written so, and stays so."""
    return text[:1].upper() + text[1:] if text.isascii() and text.islower() else text


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def author_names(authors: str) -> list[str]:
    """arXiv gives one string, in which brackets hold affiliations with commas of their own."""
    names, start, depth = [], 0, 0
    for found in _BETWEEN_AUTHORS.finditer(authors):
        if found[0] in "({":
            depth += 1
        elif found[0] in ")}":
            depth = max(0, depth - 1)
        elif found[0] == " and " and not (
            _is_name(authors[start : found.start()]) and _is_name(authors[found.end() :])
        ):
            continue  # as in "Gravity and Cosmology Group"
        elif depth == 0 and found[0][0] != "\\":
            names.append(authors[start : found.start()])
            start = found.end()
    return [name.strip() for name in (*names, authors[start:]) if name.strip()]


def _is_name(text: str) -> bool:
    """Whether it starts with at least two words."""
    return bool(re.match(r"\s*[^\s,;]+[ .~]\S", text))
