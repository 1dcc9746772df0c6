"""Users' tables as frames."""
