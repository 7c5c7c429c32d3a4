"""The AI Scientist's folders: which files in them are reviews, and of which paper."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewdigest.encoding import text_of
from reviewdigest.importing.importer import Original
from reviewdigest.importing.inputs import STANDARD_INPUT, InputFile
from reviewdigest.records.scanner import MOST_BYTES
from reviewdigest.records.values import bare_key

_TEMPLATE = "latex/template.tex"
_SIGNS = (_TEMPLATE, "idea.json", "ideas.json", "experiment.py")
_USUAL_NAMES = ("review.txt", "review_text.txt")
_ITS_KEYS = re.compile(r'"(?:Overall|Decision)"\s*:')
_ANY_REVIEWS_KEYS = re.compile(r'"(?:Strengths|Weaknesses|weaknesses|Decision|verdict|arxiv_id|forum)"\s*:')
_JUDGEMENTS = ("verdict", "decision", "recommendation", "weaknesses")
_FOLDER_OF_REVIEWS = re.compile(r"review|(?:[^\W_]+[ _-])?reviews", re.IGNORECASE)
_TIME_STAMP = re.compile(r"\d{4}-?\d\d-?\d\d(?:[ T_-]?\d\d[:_-]?\d\d(?:[:_-]?\d\d)?)?|\d{10,13}")
_TRACK = re.compile(r"(?<![a-z])(?:review|track|workshop|conference|main)(?![a-z])", re.IGNORECASE)


class Surroundings(NamedTuple):
    template: str  # the text of latex/template.tex, if there is one
    name: str  # of the folder or file that stands for the paper
    first_review: object  # which tells apart papers that have only such a name


class Experiments:
    """The folders of experiments hold many JSON files that are no reviews."""

    def __init__(self, files: Sequence[InputFile]) -> None:
        self._is_experiment: dict[Path, bool] = {}
        self._holding = {file.folder for file in files if file.folder and self._is_inside_one(file)}

    def is_clutter(self, original: Original, has_signs: bool) -> bool:
        """`has_signs` is whether its keys are a review's. Results and logs have keys such as "summary" too."""
        file, names = original.file, original.value if isinstance(original.value, dict) else ()
        if not self._may_be_clutter(file) or "arxiv_id" in names:
            return False
        is_unnamed = self._is_inside_one(file) and not _is_named_review(Path(file.path))
        return not has_signs or (is_unnamed and not any(bare_key(name) in _JUDGEMENTS for name in names))

    def is_broken_clutter(self, file: InputFile) -> bool:
        """A review that is broken must still be reported, whatever its file is called."""
        if not self._may_be_clutter(file) or not self._is_inside_one(file):
            return False
        return not _ANY_REVIEWS_KEYS.search(_text(Path(file.path)))

    def _may_be_clutter(self, file: InputFile) -> bool:
        """Whether it was only found among experiments, and is not called a review."""
        return file.folder in self._holding and Path(file.path).name not in _USUAL_NAMES

    def _is_inside_one(self, file: InputFile) -> bool:
        top = Path(file.folder)
        folders = [folder for folder in Path(file.path).parents if folder.is_relative_to(top)]
        for folder in folders:
            if folder not in self._is_experiment:
                signed = any((folder / sign).is_file() for sign in _SIGNS)
                self._is_experiment[folder] = signed or any(_is_its_review(folder / name) for name in _USUAL_NAMES)
        return any(self._is_experiment[folder] for folder in folders)


def surroundings(file: str, review: object) -> Surroundings:
    if not (folder := paper_folder(file)):
        return Surroundings("", "Untitled paper" if file == STANDARD_INPUT else Path(file).stem, review)
    own = Path(os.path.abspath(file)).parent
    first = _first_review(folder, _is_named_review) or _first_review(
        own, lambda other: paper_folder(str(other)) == folder
    )
    return Surroundings(_text(folder / _TEMPLATE), folder.resolve().name, first or review)


def paper_folder(file: str) -> Path | None:
    """None if the file itself is named after the paper."""
    if file == STANDARD_INPUT:
        return None
    path = Path(os.path.abspath(file))
    folder, above = path.parent, path.parent.parent
    if (folder / _TEMPLATE).is_file():
        return folder
    is_for_reviews = _FOLDER_OF_REVIEWS.fullmatch(folder.name)
    if (above / _TEMPLATE).is_file() and (is_for_reviews or not _is_named_review(path)):
        return above
    if is_for_reviews and (_names_no_paper(path) or (above / "idea.json").is_file()):
        return above
    return folder if _names_no_paper(path) else None


def usual_first(files: Sequence[InputFile]) -> list[InputFile]:
    """Of a paper's reviews, the one in the usual file keeps the reviewer's name as it is."""
    return sorted(files, key=lambda file: Path(file.path).name not in _USUAL_NAMES)


def _is_named_review(file: Path) -> bool:
    return file.name.lower().startswith("review")


def _names_no_paper(file: Path) -> bool:
    """It is called a review, or has only a time stamp and a track for a name."""
    rest = _TIME_STAMP.sub("", file.stem)
    is_stamped = rest != file.stem and (not any(map(str.isalpha, rest)) or bool(_TRACK.search(rest)))
    return _is_named_review(file) or is_stamped


def _is_its_review(file: Path) -> bool:
    return bool(_ITS_KEYS.search(_text(file)))


def _first_review(folder: Path, counts: Callable[[Path], bool]) -> str:
    files = sorted(filter(counts, folder.iterdir()), key=lambda file: (file.name not in _USUAL_NAMES, file))
    return "".join(next((_text(file) for file in files if _is_its_review(file)), "").split())


def _text(file: Path) -> str:
    """Enough of its start to hold any review or title."""
    if not file.is_file():
        return ""
    with open(file, "rb") as stream:
        data = stream.read(MOST_BYTES)
    return text_of(data, "replace")
