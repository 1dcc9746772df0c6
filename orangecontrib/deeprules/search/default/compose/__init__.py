"""From the classes' formulas and scores to whole decision lists, and the choice among them."""
