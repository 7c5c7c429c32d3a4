"""Messages, dates and numbers in the site's language."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache

from babel import Locale, dates, lists, numbers

from reviewdigest.theme.catalogue import Catalogue
from reviewdigest.translatable import translatable

# Two of Unicode's noncharacters stand around a message that has no translation, until its place in a page is known.
_START, _END = "\ufdd0", "\ufdd1"
_WHERE_NO_SPAN_CAN_GO = re.compile(r"(<(title|script|option|svg)\b.*?</\2>|<[^>]*>)", re.DOTALL)
# Untranslated sentences in a row share one span, or a page that runs from the right would shuffle their lines.
_BETWEEN_SENTENCES = re.compile(rf"(?<=\.){_END}(\s+){_START}")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")
_THE_AUTHORS, _REVIEWER = translatable("The authors"), translatable("Reviewer %(number)s")
_NUMBERED_REVIEWER = re.compile(r"Reviewer (\d{1,3})")
_THIN_DASH = "\u2009–\u2009"


class Language:
    """What it gives is text, never markup. Pass a finished page to `marked`, and anything else to `unmarked`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.tag, self.direction, self._catalogue = catalogue.language, catalogue.direction, catalogue
        self._is_english = catalogue.is_english
        self._locale = Locale.parse(catalogue.locale)
        self._decimal_mark = numbers.get_decimal_symbol(self._locale)
        self._day, self.month, self.week = cache(self._long_date), cache(self._month), cache(self._week)
        self.number = cache(self._number)

    def gettext(self, message: str, **values: object) -> str:
        return self.pattern(message) % values

    def ngettext(self, one: str, many: str, num: int, **values: object) -> str:
        return self.plural_pattern(one, many, num) % values

    def pattern(self, message: str) -> str:
        """With its placeholders still to be filled."""
        found = self._catalogue.messages.get(message)
        return found[0] if found else self._in_english(message)

    def plural_pattern(self, one: str, many: str, num: int) -> str:
        if found := self._catalogue.messages.get(one):
            pattern = found[self._catalogue.plural_form(num)]
        else:
            pattern = self._in_english(one if num == 1 else many)
        return pattern.replace("%(num)s", self.number(num))

    def marked(self, html: str) -> str:
        """Each untranslated message gets `lang`, so that a screen reader speaks it as English."""
        if _START not in html:
            return html
        html = _BETWEEN_SENTENCES.sub(r"\1", html)
        pieces, end = [], 0
        for found in _WHERE_NO_SPAN_CAN_GO.finditer(html):
            pieces += [html[end : found.start()], self.unmarked(found[0])]
            end = found.end()
        return "".join([*pieces, html[end:]]).replace(_START, '<span lang="en" dir="ltr">').replace(_END, "</span>")

    @staticmethod
    def unmarked(text: str) -> str:
        return text.replace(_START, "").replace(_END, "")

    def day(self, moment: date) -> str:
        return self._day(moment.date() if isinstance(moment, datetime) else moment)

    def short_month(self, year_and_month: str) -> str:
        return dates.format_skeleton("yMMM", datetime.fromisoformat(f"{year_and_month}-01"), locale=self._locale)

    def percent(self, share: float) -> str:
        return numbers.format_percent(share, locale=self._locale)

    def figure(self, written: str) -> str:
        """Scores as they were written, such as "6.5/10", with the language's decimal mark."""
        return _DECIMAL_POINT.sub(self._decimal_mark, written) if "." in written else written

    def signature(self, name: str) -> str:
        """A name as it is, unless it is only an English word for a role, which the catalogue translates."""
        if name in ("Authors", _THE_AUTHORS) and _THE_AUTHORS in self._catalogue.messages:
            return self.gettext(_THE_AUTHORS)
        if _REVIEWER in self._catalogue.messages and (numbered := _NUMBERED_REVIEWER.fullmatch(name)):
            return self.gettext(_REVIEWER, number=numbered[1])
        return name

    def listed(self, items: Sequence[str]) -> str:
        return lists.format_list(items, locale=self._locale)

    def _in_english(self, message: str) -> str:
        return message if self._is_english else _START + message + _END

    def _number(self, value: float, decimals: int = 0) -> str:
        pattern = "#,##0." + "0" * decimals if decimals else None
        return numbers.format_decimal(value, pattern, locale=self._locale)

    def _long_date(self, day: date) -> str:
        return dates.format_date(day, "long", self._locale)

    def _month(self, year_and_month: str) -> str:
        return dates.format_skeleton("yMMMM", datetime.fromisoformat(f"{year_and_month}-01"), locale=self._locale)

    def _week(self, iso_week: str) -> str:
        """Its days, as "10–16 August 2026". The month is spelled out wherever the language's long date does so."""
        monday = date.fromisocalendar(int(iso_week[:4]), int(iso_week[6:]), 1)
        sunday = date.fromordinal(min(monday.toordinal() + 6, date.max.toordinal()))
        differs = "y" if monday.year != sunday.year else "M" if monday.month != sunday.month else "d"
        ranges = self._locale.interval_formats
        patterns = ranges.get("yMMMMd", {}).get(differs) or ranges["yMMMd"][differs]
        month = "MMMM" if "MMMM" in self._locale.date_formats["long"].pattern else "MMM"
        ends = (
            dates.format_date(day, re.sub("M{3,}", month, pattern), self._locale)
            for day, pattern in zip((monday, sunday), patterns, strict=False)
        )
        return "".join(ends).replace(_THIN_DASH, "–" if differs == "d" else " – ")
