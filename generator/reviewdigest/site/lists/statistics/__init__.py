"""The figures of the statistics page."""

from reviewdigest.site.lists.statistics.page import figures

__all__ = ["figures"]
