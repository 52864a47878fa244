"""The sampling stage: AD-LDA on Spark."""
