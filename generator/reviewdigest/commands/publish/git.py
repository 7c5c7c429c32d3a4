"""Running git."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from reviewdigest.problems import Failure, error


def git(
    *arguments: str,
    hint: str = "",
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> str:
    """Its output, which `os.fsencode` turns back into bytes. If it fails, its own words are the message."""
    try:
        done = subprocess.run(
            ["git", *arguments], input=stdin, capture_output=True, env={**os.environ, **(environment or {})}, cwd=folder
        )
    except FileNotFoundError:
        raise Failure(error("git is not installed", "Install git, or deploy with the Pages workflow.")) from None
    if done.returncode:
        said = [
            line.strip()
            for line in done.stderr.decode(errors="replace").splitlines()
            if line.strip() and not line.startswith("hint:")
        ]
        raise Failure(error(f"git failed: {' '.join(said[-4:])}", hint))
    return os.fsdecode(done.stdout).strip("\n")


def git_or_nothing(*arguments: str) -> str:
    """For a question that git answers with a failure when there is no such thing."""
    try:
        return git(*arguments)
    except Failure:
        return ""
