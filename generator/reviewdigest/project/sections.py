"""The parts of a review that an editor can leave out. The headline, verdict and finding never can be."""

from reviewdigest.records import five_role
from reviewdigest.records.plain.table import SECTION_FIELDS

_OF_PLAIN_RECORDS = (field.type.switch or field.name for field in SECTION_FIELDS)
_AROUND_THE_SECTIONS = ("abstract", "keywords", "replies", "topics", "related", "bibtex", "checklist")

SECTIONS = tuple(dict.fromkeys((*five_role.SECTIONS, *_OF_PLAIN_RECORDS, *_AROUND_THE_SECTIONS)))
