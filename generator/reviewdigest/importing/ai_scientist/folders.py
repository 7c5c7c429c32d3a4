"""The AI Scientist's folders: which files in them are reviews, and of which paper."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from reviewdigest.importing.ai_scientist.review import Surroundings
from reviewdigest.importing.sources import STANDARD_INPUT, Source
from reviewdigest.records.window import MOST_BYTES

_TEMPLATE = "latex/template.tex"
_SIGNS = (_TEMPLATE, "idea.json", "ideas.json", "experiment.py")
_USUAL_NAMES = ("review.txt", "review_text.txt")
_ITS_KEYS = re.compile(r'"(?:Overall|Decision)"\s*:')
_ANY_REVIEWS_KEYS = re.compile(r'"(?:Strengths|Weaknesses|weaknesses|Decision|verdict|arxiv_id|forum)"\s*:')


class Experiments:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._first_reviews: dict[Path, object] = {}
        self._is_experiment: dict[Path, bool] = {}
        self._holding = {source.folder for source in sources if source.folder and self._is_inside_one(source)}

    def may_be_clutter(self, source: Source) -> bool:
        """Whether it was only found among experiments, and is not called a review."""
        return source.folder in self._holding and Path(source.file).name not in _USUAL_NAMES

    def is_experiment_file(self, source: Source) -> bool:
        """Results and logs have keys such as "summary" too."""
        return self.may_be_clutter(source) and self._is_inside_one(source) and not _is_named_review(Path(source.file))

    def is_broken_clutter(self, source: Source) -> bool:
        """A review that is broken must still be reported, whatever its file is called."""
        if not self.may_be_clutter(source) or not self._is_inside_one(source):
            return False
        return not _ANY_REVIEWS_KEYS.search(_text(Path(source.file)))

    def around(self, file: str, review: object) -> Surroundings:
        if file == STANDARD_INPUT:
            return Surroundings("", "Untitled paper", review)
        path = Path(file).absolute()
        template = _text(path.parent / _TEMPLATE)
        if not template and not _is_named_review(path):
            return Surroundings("", path.stem, review)
        if path.parent not in self._first_reviews:
            self._first_reviews[path.parent] = _first_review(path.parent)
        return Surroundings(template, path.parent.resolve().name, self._first_reviews[path.parent] or review)

    def _is_inside_one(self, source: Source) -> bool:
        top = Path(source.folder)
        folders = [folder for folder in Path(source.file).parents if folder.is_relative_to(top)]
        for folder in folders:
            if folder not in self._is_experiment:
                signed = any((folder / sign).is_file() for sign in _SIGNS)
                self._is_experiment[folder] = signed or any(_is_its_review(folder / name) for name in _USUAL_NAMES)
        return any(self._is_experiment[folder] for folder in folders)


def usual_first(sources: Sequence[Source]) -> list[Source]:
    """Of a paper's reviews, the one in the usual file keeps the reviewer's name as it is."""
    return sorted(sources, key=lambda source: Path(source.file).name not in _USUAL_NAMES)


def _is_named_review(file: Path) -> bool:
    return file.name.lower().startswith("review")


def _is_its_review(file: Path) -> bool:
    return bool(_ITS_KEYS.search(_text(file)))


def _first_review(folder: Path) -> str:
    files = sorted(filter(_is_named_review, folder.iterdir()), key=lambda file: (file.name not in _USUAL_NAMES, file))
    return "".join(next((_text(file) for file in files if _is_its_review(file)), "").split())


def _text(file: Path) -> str:
    """Enough of its start to hold any review or title."""
    if not file.is_file():
        return ""
    with open(file, "rb") as stream:
        data = stream.read(MOST_BYTES)
    return data.decode(json.detect_encoding(data), "replace")
