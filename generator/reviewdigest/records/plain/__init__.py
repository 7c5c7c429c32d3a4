"""The plain record: what a person would ask any model for. `table` names its fields, and all else follows from it."""
