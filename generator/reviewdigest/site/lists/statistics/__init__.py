"""The figures of the statistics page, and of the index of verdicts."""

from reviewdigest.site.lists.statistics.page import figures
from reviewdigest.site.lists.statistics.verdict_index import profiles

__all__ = ["figures", "profiles"]
