"""Other tools' JSON to plain records. Nothing here reads a file or knows of pages."""
