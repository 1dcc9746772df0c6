"""The loops of logistic regression on bitsets."""
