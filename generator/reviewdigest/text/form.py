"""The kinds of text, each read by its own rules."""

from enum import IntEnum, auto


class Form(IntEnum):
    BLOCKS = auto()  # paragraphs, lists and tables
    LINE = auto()  # a headline or a title
    LABEL = auto()  # a line that stands inside a link, and so makes none
    DOCUMENT = auto()  # the editor's own Markdown
    NOTE = auto()  # blocks by the editor, which may also link within the site
    ARXIV_BLOCKS = auto()  # the first three again, for a text that was typed as TeX
    ARXIV_LINE = auto()
    ARXIV_LABEL = auto()


LABELS = frozenset({Form.LABEL, Form.ARXIV_LABEL})
ONE_LINE = LABELS | {Form.LINE, Form.ARXIV_LINE}
FROM_ARXIV = frozenset({Form.ARXIV_BLOCKS, Form.ARXIV_LINE, Form.ARXIV_LABEL})
BY_THE_EDITOR = frozenset({Form.DOCUMENT, Form.NOTE})
