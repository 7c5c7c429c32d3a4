"""The one table of importers. Each object goes to the first that recognises it.

A new importer is a module with `recognises` and `convert`, as `importer.Importer` describes them, and a row here.
"""

from reviewdigest.importing.ai_scientist import review as ai_scientist
from reviewdigest.importing.importer import Importer
from reviewdigest.importing.jq import filtering
from reviewdigest.importing.loose import paper as loose
from reviewdigest.importing.openreview import export as openreview
from reviewdigest.importing.openreview.notes import looks_like_export
from reviewdigest.importing.own import five_role, plain

# It guesses from the names of keys, so it comes after every importer that knows its format.
LOOSE = Importer(loose.recognises, loose.convert)

IMPORTERS = (
    Importer(filtering.recognises, filtering.convert, makes_ids=False),
    Importer(plain.recognises, plain.convert, makes_ids=False),
    Importer(five_role.recognises, five_role.convert, gives_five_role=True, makes_ids=False),
    Importer(openreview.recognises, openreview.convert, wants_whole_file=looks_like_export),
    Importer(ai_scientist.recognises, ai_scientist.convert),
    LOOSE,
)
