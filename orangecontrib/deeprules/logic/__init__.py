"""Formulas as immutable values. Nothing here imports Orange, Qt or Numba."""
