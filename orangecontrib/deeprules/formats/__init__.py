"""Models in other languages, and as stored data."""
