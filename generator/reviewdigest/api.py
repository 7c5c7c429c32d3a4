"""The functions for scripts and notebooks. None prints, exits or depends on the working directory."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from reviewdigest import building, urls
from reviewdigest.engine.engine import Engine
from reviewdigest.engine.progress import Progress
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Head
from reviewdigest.pipeline import read_library, reading_problems, stops
from reviewdigest.problems import Failure, Unreadable, errors
from reviewdigest.project.folder import Project
from reviewdigest.project.settings import READERS, Settings
from reviewdigest.request import Report, Request
from reviewdigest.site.pages.body import Bodies, Body
from reviewdigest.site.pages.points import Point
from reviewdigest.site.writer import Piece
from reviewdigest.tomlfile.table import count

__all__ = ["Failure", "build", "check", "read"]

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


@dataclass(frozen=True)
class PublishedPoint:
    kind: str
    number: int
    text: str
    quote: str
    path: str
    answer_path: str


@dataclass(frozen=True)
class PublishedReview:
    """Texts are as they were written, with their TeX. One that the review lacks is empty."""

    paper_id: str
    paper_version: int | None
    title: str
    verdict: str
    reviewer: str
    reviewer_kind: str
    created: datetime | None
    headline: str
    finding: str
    falsifier: str
    major_comments: tuple[str, ...]
    scores: dict[str, str]
    keywords: tuple[str, ...]
    is_current: bool
    tag: str
    path: str
    licence: str
    points: tuple[PublishedPoint, ...]


def build(
    folder: PathLike,
    *,
    content: Paths = "content",
    out: PathLike = "site",
    base_url: str | None = None,
    math: str | None = None,
    search: bool | None = None,
    no_search: bool = False,
    drafts: bool = False,
    keep_going: bool = False,
    strict: bool = False,
    clean: bool = False,
    jobs: int | None = None,
) -> Report:
    """Write the site of the digest in `folder`, from which `content` and `out` count."""
    request = Request(
        folder=Path(folder).resolve(),
        out=Path(out),
        content=_names(content),
        base_url=_checked("base_url", base_url, READERS["base_url"]),
        math=_checked("math", math, READERS["math"]),
        search=False if no_search else search,
        drafts=drafts,
        keep_going=keep_going,
        strict=strict,
        clean=clean,
        jobs=_checked("jobs", jobs, count),
    )
    return building.build(request)


def check(folder: PathLike, *, content: Paths = "content", drafts: bool = False, strict: bool = False) -> Report:
    """Find every problem, and write nothing."""
    return building.build(Request(Path(folder).resolve(), None, _names(content), drafts=drafts, strict=strict))


def read(folder: PathLike, *, content: Paths = "content", keep_going: bool = False) -> list[PublishedReview]:
    """Every published review, earlier ones included. Raises `Failure` where errors would stop a build."""
    request = Request(Path(folder).resolve(), None, _names(content), keep_going=keep_going)
    try:
        return building.with_project(request, Progress(), _read)
    except (Failure, OSError) as fault:
        raise Failure(*building.problems_in(fault, request.folder)) from None


def _read(project: Project, engine: Engine) -> list[PublishedReview]:
    library = read_library(project, engine)
    if stops(project, problems := reading_problems(project, library)):
        raise Failure(*errors(problems))
    reviews = []
    for paper in library.papers:
        bodies = Bodies(paper, engine.load).of_reviews
        reviews += [_published(paper, head, bodies[head.content], project.settings) for head in paper.reviews]
    return reviews


def _published(paper: Paper, head: Head, body: Body, settings: Settings) -> PublishedReview:
    path, licence = urls.review(paper.id, head.paper_version, head.tag), settings.licence_of(head)
    return PublishedReview(
        paper_id=str(paper.id),
        paper_version=head.paper_version,
        title=_source(paper.details.title),
        verdict=head.verdict,
        reviewer=head.reviewer.name,
        reviewer_kind=head.reviewer.kind,
        created=head.created,
        headline=_source(head.headline),
        finding=_source(head.finding),
        falsifier=_source(body.fields["falsifier"]),
        major_comments=tuple(_source(comment.body) for comment in body.fields["major_comments"]),
        scores={score.name: score.figure for score in body.fields["scores"]},
        keywords=tuple(map(_source, head.keywords)),
        is_current=head.standing == "current",
        tag=head.tag,
        path=path,
        licence=licence.name if licence else "",
        points=tuple(_point(point, path) for point in body.points if not point.is_removed),
    )


def _point(point: Point, path: str) -> PublishedPoint:
    text, answer_path = _source(point.body or point.place), point.answer and f"{path}#{point.answer}"
    return PublishedPoint(point.kind, point.number, text, _source(point.quote), f"{path}#{point.anchor}", answer_path)


def _source(text: Text | Piece | None) -> str:
    if isinstance(text, Piece):
        return text.prose.markdown()
    return text.source if text else ""


def _names(content: Paths) -> tuple[str, ...]:
    return tuple(os.fspath(path) for path in ([content] if isinstance(content, str | os.PathLike) else content))


def _checked(name: str, value: object, reader: Any) -> Any:
    try:
        return None if value is None else reader(value)
    except Unreadable as fault:
        raise ValueError(f"{name}: {fault.message}. {fault.hint}") from None
