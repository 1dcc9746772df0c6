"""The learners, as Orange sees them."""
