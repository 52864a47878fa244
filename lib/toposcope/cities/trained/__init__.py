"""Vectors that are trained on a corpus, in Spark."""
