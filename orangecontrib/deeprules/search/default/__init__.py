"""The default search: a small population of formulas, each improved at every node."""
