"""Columns that say little alone and much together: found by exhaustive counts, said as formulas."""
