"""From parameters and rows to a search, and from its result to a model's rules."""
