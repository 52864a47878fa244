"""The rule of identity, the plan of a run, run folders, publishing and reading. No Spark."""
