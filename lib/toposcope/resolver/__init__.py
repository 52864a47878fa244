"""Which place each name means: candidates, their features and their weights."""
