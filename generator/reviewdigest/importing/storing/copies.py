"""What came from another digest leaves the site when that digest is added again and no longer publishes it."""

from collections.abc import Mapping

from msgspec.structs import replace

from reviewdigest.importing.report import AddReport
from reviewdigest.importing.storing.store import Store
from reviewdigest.project.ledger import key_of

_TO_PUBLISH = "To publish it, move it to drafts/, and release it by name with `reviewdigest add`."


def follow_takedowns(shown: Mapping[str, int], store: Store, report: AddReport) -> None:
    """Each takedown is followed once, so that the editor's own choice to publish the review all the same stands."""
    for name, line in list(store.ledger.originals.items()):
        keys = [key for key in line.hashes if key in shown]
        if not keys:
            continue
        followed = key_of("taken down", name)
        is_down, was_down = not any(shown[key] for key in keys), followed in line.hashes
        if is_down and not was_down:
            store.ledger.originals[name] = replace(line, hashes=(*line.hashes, followed))
            for record in store.of_line(name):
                store.mark_replaced(record)
                report.notice("the other digest no longer publishes this, so yours does not", _TO_PUBLISH, record.file)
        elif was_down and not is_down:
            store.ledger.originals[name] = replace(line, hashes=tuple(key for key in line.hashes if key != followed))
            for record in filter(store.is_replaced, store.of_line(name)):
                report.notice("the other digest publishes this again, but yours does not", _TO_PUBLISH, record.file)
