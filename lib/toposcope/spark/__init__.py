"""Starting Spark, and moving Arrow data in and out of it."""
