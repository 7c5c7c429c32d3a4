"""The mark on a message that is written in a table, and translated where it is shown."""


def translatable(message: str) -> str:
    """Babel collects the argument for the catalogue."""
    return message
