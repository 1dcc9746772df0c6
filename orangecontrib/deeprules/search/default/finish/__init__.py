"""From the search's drafts to a model."""
