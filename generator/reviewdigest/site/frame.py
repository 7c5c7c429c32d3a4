"""What every page depends on."""

from dataclasses import dataclass, replace
from functools import cached_property

from reviewdigest.hashes import hash_of_values
from reviewdigest.library.grouping import Library
from reviewdigest.project.folder import Project
from reviewdigest.project.settings import GENERAL_DESCRIPTION, MACHINE_DESCRIPTION, VENUE_DESCRIPTION, Settings
from reviewdigest.site.assets import CUSTOM_STYLES, STYLES
from reviewdigest.site.contents import Contents, contents_of
from reviewdigest.site.navigation import NavLink, navigation
from reviewdigest.theme.catalogue import Catalogue


@dataclass(frozen=True)
class Frame:
    settings: Settings
    catalogue: Catalogue
    contents: Contents
    navigation: tuple[NavLink, ...]
    templates: dict[str, bytes]  # the editor's own
    custom_styles: bool
    built_in_styles: bool  # only they lay out the menus that fold, so an editor's own site.css gets plain ones
    is_preview: bool
    verify_math: bool  # run KaTeX for its warnings, even if the browser will do the typesetting

    @cached_property
    def key(self) -> bytes:
        return hash_of_values(self)


def frame_for(project: Project, library: Library) -> Frame:
    settings, request, papers = project.settings, project.request, library.papers
    contents = contents_of(library, settings)
    if settings.description == MACHINE_DESCRIPTION:
        if not contents.has_claims and contents.is_venue:
            settings = replace(settings, description=VENUE_DESCRIPTION)
        elif not contents.all_by_models or any(paper.id.scheme != "arxiv" for paper in papers):
            settings = replace(settings, description=GENERAL_DESCRIPTION)
    return Frame(
        settings=settings,
        catalogue=project.catalogue,
        contents=contents,
        navigation=navigation(project, papers, contents),
        templates=project.templates,
        custom_styles=CUSTOM_STYLES in project.static,
        built_in_styles=STYLES not in project.static,
        is_preview=request.preview,
        verify_math=(request.strict or request.out is None) and settings.math == "browser",
    )
