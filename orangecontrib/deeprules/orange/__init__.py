"""The adapter to Orange."""
