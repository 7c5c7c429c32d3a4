"""A paper's `revision`, by which `publish` knows that it was edited."""

from msgspec import msgpack

from reviewdigest.hashes import hash_of
from reviewdigest.model.text import contents
from reviewdigest.site.pages.view import PaperView


def revision(view: PaperView) -> str:
    """Changes with the paper's own published content, and with nothing else on the site."""
    paper = view.paper
    reviews = [(head.content, head.answers, head.outcome) for head in (*paper.reviews, *paper.forums)]
    keywords = tuple(keyword.label for keyword in paper.keywords)
    own = contents((tuple(reviews), paper.details, keywords, paper.note, paper.note_date))
    return hash_of(msgpack.encode(own)).hex()[:12]
