"""`reject`: discards drafts for good."""

from collections.abc import Sequence

import click

from reviewdigest.commands.stored import read_inventory, taking_turns
from reviewdigest.counts import counted
from reviewdigest.importing.drafts import reject_drafts
from reviewdigest.importing.inputs import lies_in
from reviewdigest.library.answers import with_tag
from reviewdigest.library.reading import Record
from reviewdigest.problems import Failure, did_you_mean, error


def reject(names: Sequence[str]) -> None:
    """Changes nothing unless every name is a draft's."""
    with taking_turns():
        inventory = read_inventory()
        drafts = [record for record in inventory.all_records() if record.head.is_draft]
        chosen = {(draft.file, draft.place): draft for name in names for draft in _drafts_called(name, drafts)}
        reject_drafts(list(chosen.values()), inventory)
    click.echo(f"Rejected {counted(len(chosen), 'draft')}. Adding the same originals again adds nothing.")


def _drafts_called(name: str, drafts: Sequence[Record]) -> list[Record]:
    if in_file := [draft for draft in drafts if lies_in(draft.file, name)]:
        return in_file
    tagged = [drafts[place] for place in with_tag(name, [draft.head for draft in drafts])]
    if len(tagged) > 1:
        files = ", ".join(draft.file for draft in tagged)
        raise Failure(error("several drafts have this tag", f"Name the file that you mean: {files}.", file=name))
    if not tagged:
        suggestion = did_you_mean(name, [word for draft in drafts for word in (draft.file, draft.head.tag)])
        hint = "Name a draft's file or its tag. A review that is live is hidden or withdrawn instead."
        raise Failure(error(f"no draft that can be read has this file or tag{suggestion}", hint, file=name))
    return tagged
