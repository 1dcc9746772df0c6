"""A model: predicting, explaining, exporting and storing."""
