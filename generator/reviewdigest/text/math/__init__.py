"""Formulas: their repair, their typesetting by KaTeX, and their plain form."""
