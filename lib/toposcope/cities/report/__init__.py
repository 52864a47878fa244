"""The HTML report, which needs no other file."""
