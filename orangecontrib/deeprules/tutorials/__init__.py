"""The workflows that Orange lists under Help > Example Workflows."""
