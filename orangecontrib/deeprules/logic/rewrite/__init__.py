"""Saying the same more briefly, or in another order."""
