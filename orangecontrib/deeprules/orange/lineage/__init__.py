"""Following preprocessed columns back to the user's own."""
