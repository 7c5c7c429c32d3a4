"""What the site can show. Only public fields are here: what a template cannot reach, it cannot leak.

A judgement such as a verdict is a string: lower case if it is a known value, else as it was written.
"""

from reviewdigest.model.text import Text, one_line

KNOWN_VERDICTS = ("accept", "conditional", "reject", "unverdicted")

__all__ = ["KNOWN_VERDICTS", "Text", "one_line"]
