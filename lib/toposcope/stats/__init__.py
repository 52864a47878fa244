"""Tests and intervals for relations between pairwise distances. Arrays in, results out."""
