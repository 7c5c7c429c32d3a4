"""A cursor over one JSON object that names each field it reads, and collects every problem."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct

from reviewdigest.model import Text
from reviewdigest.problems import Problem, Severity, Unreadable, describe, error
from reviewdigest.records import values
from reviewdigest.records.marks import is_removed
from reviewdigest.records.private import private_fields
from reviewdigest.records.reasoning import without_reasoning

T = TypeVar("T")


class Unread(Struct, frozen=True):
    within: "Fields"
    key: str
    value: Any

    @property
    def field(self) -> str:
        return self.within.prefix + self.key


class Fields:
    def __init__(self, data: dict[str, Any], problems: list[Problem], prefix: str = "", bare: str = "") -> None:
        self.data = data
        self.problems = problems
        self.prefix = prefix
        self._bare = bare  # the one key of an object that the record writes as a text
        self.asked: set[str] = set()
        self._children: list[Fields] = []

    def raw(self, key: str) -> Any:
        """The value, or None if it is missing or empty."""
        self.asked.add(key)
        value = self.data.get(key)
        return None if value is None or values.is_blank(value) else value

    def read(self, key: str, reader: Callable[[Any], T]) -> T | None:
        value = self.raw(key)
        return None if value is None else self._attempt(reader, value, self.prefix + key)

    def text(self, key: str) -> Text | None:
        self.asked.add(key)
        field = self.prefix.removesuffix(".") if key == self._bare else self.prefix + key
        return self.as_text(self.data.get(key), field)

    def as_text(self, value: Any, field: str) -> Text | None:
        """`field` is the exact path of the value in the record, since a text is edited by it."""
        if not isinstance(value, str):
            if values.is_blank(value) or is_removed(value):
                return None
            if isinstance(value, list):
                value = [paragraph for paragraph in value if not is_removed(paragraph)]
        if not isinstance(value, str) or not value[:1].isalnum():  # it may be a list, packed in a string
            paragraphs = self._attempt(values.paragraphs, value, field) or []
            value = "\n\n".join(self._said(paragraphs, field))
        source = self._said(value, field)
        return None if values.is_blank(source) else Text(source, field)

    def label(self, key: str) -> str:
        return self._said(self.read(key, values.label) or "", self.prefix + key)

    def choice(self, key: str, known: tuple[str, ...] = ()) -> str:
        return self.read(key, lambda value: values.choice(value, known)) or ""

    def texts(self, key: str) -> tuple[Text | None, ...]:
        """A list of texts, with None in the place of each that the editor has removed."""
        found = []
        for field, item in self.items(key, "texts"):
            text = self.as_text(item, field)
            if text or is_removed(item):
                found.append(text)
        return tuple(found)

    def labels(self, key: str) -> tuple[str, ...]:
        """A list of short words, which may also come as one separated string."""
        value = self.raw(key)
        if isinstance(value, str):
            return tuple(filter(None, map(values.label, self.read(key, values.separated) or ())))
        items = [(field, item) for field, item in self.items(key, "words") if not is_removed(item)]
        return tuple(filter(None, (self._attempt(values.label, item, field) for field, item in items)))

    def items(self, key: str, what: str) -> list[tuple[str, Any]]:
        """Each item with its field name. A lone text or object stands for a list of one."""
        value, field = values.unpacked(self.raw(key)), self.prefix + key
        if isinstance(value, (str, dict)):
            return [(field, value)]
        if isinstance(value, list):
            items = enumerate(self._said(value, field))
            return [(f"{field}[{n}]", item) for n, item in items if not values.is_blank(item)]
        if value is not None:
            message = f"expected a list of {what}, found {describe(value)}"
            self.problems.append(error(message, "Write a list, in [ ], or remove the field.", field=field))
        return []

    def objects(self, key: str, what: str, bare: str) -> list["Fields"]:
        """A list of objects, in which a text stands for one with only the field `bare`. A removed one is empty."""
        return [self.as_part(None if is_removed(item) else item, field, bare) for field, item in self.items(key, what)]

    def part(self, key: str) -> "Fields":
        return self.as_part(self.raw(key), self.prefix + key)

    def as_part(self, value: Any, field: str, bare: str = "") -> "Fields":
        """An object within this one. If `bare` is given, a text stands for an object with only that key."""
        if bare and isinstance(value, str):
            return Fields({bare: value}, self.problems, field + ".", bare)
        if value is not None and not isinstance(value, dict):
            # A text here may hold private remarks, so it is not quoted.
            message = f"expected an object, found {'a text' if isinstance(value, str) else describe(value)}"
            self.problems.append(error(message, "Write an object, in { }, or remove the field.", field=field))
            value = None
        child = Fields(value or {}, self.problems, field + ".")
        self._children.append(child)
        return child

    def report(self, severity: Severity, key: str, message: str, hint: str = "") -> None:
        self.problems.append(Problem(severity, message, hint, field=self.prefix + key))

    def report_private(self, fields: dict[str, Any], prefix: str = "") -> None:
        """`fields` are some that will not be read."""
        hint = "It is never published, but a public repository shows it. `reviewdigest add` stores a copy without it."
        for field in private_fields(fields, prefix.removesuffix(".")):
            self.report(Severity.NOTE, field, "a private field lies in this file", hint)

    def unread(self) -> list[Unread]:
        """Each value that nothing asked for."""
        found = []
        if not self.asked.issuperset(self.data):
            for key, value in self.data.items():
                if key not in self.asked and not values.is_blank(value):
                    found.append(Unread(self, key, value))
        for child in self._children:
            found += child.unread()
        return found

    def _said(self, value: T, field: str) -> T:
        """Reasoning goes as the record is read, so that neither a script nor a template can reach it."""
        said: T = without_reasoning(value)
        if said != value:
            message = "the text holds a model's reasoning, such as a <think> block, which is not shown"
            hint = "Delete it from the record, or put the mark between backticks if it is the subject."
            self.problems.append(Problem(Severity.WARNING, message, hint, field=field))
        return said

    def _attempt(self, reader: Callable[[Any], T], value: Any, field: str) -> T | None:
        try:
            return reader(value)
        except Unreadable as fault:
            self.problems.append(fault.problem(field=field))
            return None
