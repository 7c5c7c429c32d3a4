"""The terms that reviews stand under."""

import re
from typing import NamedTuple

_CC = "https://creativecommons.org"
_ATTRIBUTION = re.compile(r"cc-(by(?:-nc)?(?:-sa|-nd)?)-([1-4]\.0|2\.5)(?:-international)?")
_ZERO = re.compile(r"cc-?0(?:-1\.0)?(?:-universal)?")


class Licence(NamedTuple):
    name: str  # as it was written
    url: str  # empty where the name does not say which text is meant


def licence_named(name: str) -> Licence | None:
    """With a link if it is a Creative Commons licence and gives its version, or if it is a web address itself."""
    if not name:
        return None
    spelled = re.sub(r"[\s_‐‑–-]+", "-", name.lower())
    if found := _ATTRIBUTION.fullmatch(spelled):
        return Licence(name, f"{_CC}/licenses/{found[1]}/{found[2]}/")
    if _ZERO.fullmatch(spelled):
        return Licence(name, f"{_CC}/publicdomain/zero/1.0/")
    if re.fullmatch(r"https?://\S+", name):
        return Licence(name, name)
    return Licence(name, "")
