"""Tokens, passages and the spans of place names."""
