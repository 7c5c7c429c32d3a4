"""Prose under a key that is nearly a known one. Leaving it out could publish the praise without the objections."""

import difflib
import re
from collections.abc import Collection, Mapping

from reviewdigest.records.private import is_private
from reviewdigest.records.values import bare_key, is_blank, is_prose

# What models and people also call the texts of a plain record.
OTHER_NAMES = {
    "headline": "claim main_claim one_line_summary tldr",
    "finding": "conclusion main_finding key_finding bottom_line",
    "falsifier": "falsification_test",
    "summary": "paper_summary summary_of_the_paper summary_of_paper overview",
    "strengths": "strength pros strong_points key_strengths main_strengths",
    "weaknesses": "weakness cons weak_points key_weaknesses main_weaknesses",
    "questions": "question questions_for_authors questions_for_the_authors questions_to_authors",
    "major_comments": "major_issues major_concerns major_points",
    "minor_comments": "minor_issues minor_concerns minor_points",
}
_OBJECTIONS = re.compile("weakness|limitation|concern|critici|flaw|objection|shortcoming|^(?:issues|problems)$")
_NOT_FOR_READERS = re.compile("confidential|private|internal|editor|chair|prompt|reasoning|thinking|thought")


def meant_key(key: str, fields: Mapping[str, object], known: Collection[str]) -> str:
    """The known key that an unknown one seems to stand for, or "" if there is none or its value is not prose."""
    if not is_prose(fields[key]) or is_private(key):
        return ""
    bare = bare_key(key[:80])
    names = {bare_key(name): name for name in known}
    for name in OTHER_NAMES.keys() & set(known):
        names = dict.fromkeys(map(bare_key, OTHER_NAMES[name].split()), name) | names
    if bare in names:
        return names[bare]
    if _NOT_FOR_READERS.search(bare):
        return ""
    if close := difflib.get_close_matches(bare, names, n=1, cutoff=0.85):
        return names[close[0]]
    if "weaknesses" in known and _OBJECTIONS.search(bare):
        return "weaknesses"
    for name in ("comment", "text"):  # without which a comment, a section or a reply says nothing
        if name in known and is_blank(fields.get(name)):
            return name
    return ""
