"""A reviewer's prose and TeX to HTML and to plain text. A character disappears only if it is unmistakably markup."""
