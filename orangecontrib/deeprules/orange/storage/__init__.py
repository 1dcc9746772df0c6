"""Orange's columns in stored models."""
