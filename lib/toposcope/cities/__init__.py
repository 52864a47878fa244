"""The city analysis: how well vectors of cities encode the distances between them."""
