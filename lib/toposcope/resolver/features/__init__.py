"""The features of the log-linear resolver, one module for each family."""
