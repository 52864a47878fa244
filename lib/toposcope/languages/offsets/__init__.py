"""Distances and bearings as people write them, in the words of every language's folder."""
