"""How a worker gets its renderer."""

from typing import Any, NamedTuple

from reviewdigest.site.frame import Frame


class Rendering(NamedTuple):
    """The setup of the jobs that render."""

    frame: Frame

    @property
    def key(self) -> bytes:
        return self.frame.key

    def open(self) -> Any:
        # Imported here, because a process that only hands out work has no use for Jinja or Markdown.
        from reviewdigest.site.render import Renderer

        return Renderer(self.frame)
