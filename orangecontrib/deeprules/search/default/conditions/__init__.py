"""The conditions that a search may use."""
