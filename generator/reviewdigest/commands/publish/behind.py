"""Whether this copy lacks what the live site was made from. Publishing it could undo a colleague's takedown.

Each publication's commit message ends with the commit of the digest that it was built from.
"""

import re

from reviewdigest.commands.publish.branch import Branch
from reviewdigest.commands.publish.git import git, git_or_nothing
from reviewdigest.problems import Problem, error
from reviewdigest.project.discover import CONTENT, EDITORIAL, SETTINGS

_BUILT_FROM = "Built-from: "
_UNCOMMITTED = " with uncommitted changes"
_DIGEST = CONTENT, SETTINGS, EDITORIAL
_FORCE = "To replace the site with this copy's all the same, publish with --force."


def built_from() -> str:
    """The last line of a publication's commit message. Empty while the digest has no commit."""
    head = git_or_nothing("rev-parse", "--verify", "HEAD")
    changes = git("--no-optional-locks", "status", "--porcelain", "--", *_DIGEST)
    return head and _BUILT_FROM + head + (_UNCOMMITTED if changes else "")


def errors_if_behind(branch: Branch) -> list[Problem]:
    last = branch.tip and git("log", "-1", f"--grep=^{_BUILT_FROM}", "--format=%H%n%ae%n%B", branch.tip, "--")
    said = re.search(rf"(?m)^{_BUILT_FROM}([0-9a-f]{{40,64}})({_UNCOMMITTED})?$", last)
    if not said:
        return []
    publication, publisher = last.split("\n")[:2]
    source, head = said[1], git_or_nothing("rev-parse", "--verify", "HEAD")
    shared = git_or_nothing("merge-base", source, "HEAD")
    if publication == branch.last_pushed_from_here() and (shared != head or head == source):
        return []  # the commit may have been amended or rebased here since
    if shared != source:
        message = f"the site was last published from commit {source[:10]}, which this copy lacks"
        hint = f"It may hide something that this copy would publish again. Run `git pull` first. {_FORCE}"
        return [error(message, hint, file=branch.name)]
    if said[2] and not _has_pulled_from(publisher, source):
        message = "the site was last published from another copy, with changes that were not committed there"
        hint = f"They may hide something. Have them committed and pushed, and run `git pull`. {_FORCE}"
        return [error(message, hint, file=branch.name)]
    return []


def _has_pulled_from(author: str, since: str) -> bool:
    """Whether this copy has a later change to the digest that this author made elsewhere. One person may have two."""
    made_here = git_or_nothing(
        "log", "-g", "-E", r"--grep-reflog=^commit|\(pick\)", "--format=%H", "HEAD", "--"
    ).split()
    for line in git("log", "--no-merges", "--format=%H %ae", f"{since}..HEAD", "--", *_DIGEST).splitlines():
        commit, _, email = line.partition(" ")
        if email == author and commit not in made_here:
            return True
    return False
