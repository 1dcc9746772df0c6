"""Preprocessed columns, and the way between them and the user's own."""
