"""What the SQL, Python and spreadsheet exports share."""
