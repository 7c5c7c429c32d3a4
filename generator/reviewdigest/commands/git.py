"""Running git, and reading GitHub's addresses."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from reviewdigest.problems import Failure, error

_GITHUB = re.compile(
    r"(?:\w+://)?(?:[^@/]+@)?(?:www\.|ssh\.)?github\.com(?::\d+(?=/))?[:/]+([\w-]+)/([\w.-]+?)(?:\.git)?/?", re.I
)


def git(
    *arguments: str,
    hint: str = "",
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> str:
    """Its output. If it fails, its own words are the message."""
    try:
        done = subprocess.run(
            ["git", *arguments], input=stdin, capture_output=True, env={**os.environ, **(environment or {})}, cwd=folder
        )
    except FileNotFoundError:
        raise Failure(error("git is not installed", "Install git, or deploy with the Pages workflow.")) from None
    if done.returncode:
        said = [
            line.strip()
            for line in os.fsdecode(done.stderr).splitlines()
            if line.strip() and not line.startswith("hint:")
        ]
        raise Failure(error(f"git failed: {' '.join(said[-4:])}", hint))
    return os.fsdecode(done.stdout).strip("\n")


def pages_address(remote_url: str) -> str:
    """Where GitHub Pages serves a repository, or nothing if it is not on GitHub."""
    found = _GITHUB.fullmatch(remote_url)
    if not found:
        return ""
    host = f"{found[1].lower()}.github.io"
    return f"https://{host}" if found[2].lower() == host else f"https://{host}/{found[2]}"
