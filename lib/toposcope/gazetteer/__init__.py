"""Gazetteers, the keys that names are looked up by, and the grid of cells."""
