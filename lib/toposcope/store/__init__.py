"""Table schemas, run folders, publishing, and reading results."""
