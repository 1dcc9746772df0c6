"""Models as plain records, behind JSON and pickles."""
