"""Renaming and deleting, such that a reader only ever sees whole files."""

import errno
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from reviewdigest.problems import Failure, error

IN_TRANSIT = ".reviewdigest-part"
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)


def move(source: str | Path, target: str | Path, transit: str | Path) -> None:
    """`transit` is a name on the target's disk, for when the source is on another."""
    try:
        _patiently(lambda: os.replace(source, target), target)
    except OSError as fault:
        if fault.errno != errno.EXDEV:
            raise
        try:
            shutil.copyfile(source, transit)
            _patiently(lambda: os.replace(transit, target), target)
        finally:
            Path(transit).unlink(missing_ok=True)


def remove(file: Path) -> None:
    _patiently(lambda: file.unlink(missing_ok=True), file)


def _patiently(change: Callable[[], None], file: str | Path) -> None:
    """Windows refuses while any program has the file open, which a virus scanner does for a moment."""
    for pause in (*_PAUSES, None):
        try:
            return change()
        except PermissionError:
            if pause:
                time.sleep(pause)
    hint = "Close the program that has it open, check that you may change it, and run the command again."
    raise Failure(error("this file cannot be replaced or removed", hint, file=str(file)))
