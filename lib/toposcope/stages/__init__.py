"""The job's stages: DataFrames in, DataFrames out."""
