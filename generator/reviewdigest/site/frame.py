"""What every page depends on. It holds no count, so that adding a review changes few pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reviewdigest import urls
from reviewdigest.hashes import hash_of_values
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper
from reviewdigest.project.folder import Project
from reviewdigest.project.settings import GENERAL_DESCRIPTION, Settings
from reviewdigest.site.assets import CUSTOM_STYLES, STYLES
from reviewdigest.theme.catalogue import Catalogue


@dataclass(frozen=True)
class Frame:
    settings: Settings
    catalogue: Catalogue
    pages: tuple[tuple[Text, str], ...]  # the editor's, for the navigation: title, path
    templates: dict[str, bytes]  # the editor's own
    custom_styles: bool
    built_in_styles: bool  # only they lay out the menus that fold, so an editor's own site.css gets plain ones
    verify_math: bool  # run KaTeX for its warnings, even if the browser will do the typesetting
    all_by_models: bool
    any_by_models: bool
    has_roles: bool  # some review is written in roles, with their judgements and figures
    has_arxiv: bool
    has_topics: bool
    has_issues: bool
    has_drafts: bool

    @cached_property
    def key(self) -> bytes:
        return hash_of_values(self)


def frame_for(project: Project, papers: Sequence[Paper], verify_math: bool) -> Frame:
    settings, pages, static = project.settings, project.pages, project.static
    heads = [review for paper in papers for review in paper.reviews]
    kinds, schemes = {head.reviewer.kind for head in heads}, {paper.id.scheme for paper in papers}
    if settings.description == Settings.description and (kinds != {"model"} or schemes != {"arxiv"}):
        settings = replace(settings, description=GENERAL_DESCRIPTION)
    return Frame(
        settings=settings,
        catalogue=project.catalogue,
        pages=tuple((page.title, urls.editor_page(page.slug)) for page in pages if page.slug != "about"),
        templates=project.templates,
        custom_styles=CUSTOM_STYLES in static,
        built_in_styles=STYLES not in static,
        verify_math=verify_math and settings.math == "browser",
        all_by_models=kinds == {"model"},
        any_by_models="model" in kinds,
        has_roles=any(head.facts for head in heads),
        has_arxiv="arxiv" in schemes,
        has_topics=any(paper.topics for paper in papers),
        has_issues=settings.issues and any(head.created for head in heads),
        has_drafts=any(head.is_draft for head in heads),
    )
