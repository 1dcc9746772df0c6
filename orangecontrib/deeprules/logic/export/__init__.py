"""Decision lists in other languages."""
