"""Vectors that the user brings, in a file."""
