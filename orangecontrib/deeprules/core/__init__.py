"""Fitting and using models, without Orange or scikit-learn's conventions."""
