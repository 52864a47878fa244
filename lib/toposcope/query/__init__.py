"""Questions to a published run. No Spark."""
