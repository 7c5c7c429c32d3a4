from reviewdigest.records.scanner import MOST_BYTES, MOST_LEVELS

__all__ = ["MOST_BYTES", "MOST_LEVELS"]
