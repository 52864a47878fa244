"""Paths, text, archives and spreadsheets."""
