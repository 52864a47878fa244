"""Expressions that build a location out of place names, such as "60 miles east of Austin"."""
