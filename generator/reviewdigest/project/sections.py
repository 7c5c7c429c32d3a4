"""The parts of a review that an editor can leave out. The headline, verdict and finding never can be."""

SECTIONS = (
    *("subtitle", "abstract", "at_a_glance", "keywords", "falsifier", "major_comments", "minor_comments"),
    *("summary", "weakest_assumption", "referee", "skeptic", "desk_editor", "inferences", "citations", "rebuttal"),
    *("formal_checks", "strengths", "weaknesses", "questions", "scores", "further"),
    *("replies", "topics", "related", "bibtex", "checklist"),
)
