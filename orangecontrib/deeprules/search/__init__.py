"""Arrays in, formulas out. Numba is used only here; Orange and Qt never are."""
