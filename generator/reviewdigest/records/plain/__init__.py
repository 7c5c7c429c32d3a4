"""The plain record: what a person would ask any model for. `table` names its fields, and all else follows from it."""

from reviewdigest.records.plain.reader import read
from reviewdigest.records.plain.table import FORMAT, is_plain

__all__ = ["FORMAT", "is_plain", "read"]
