"""Scores: whole points for formulas, found by logistic regression on bitsets."""
