"""The growing collection: what was read, which document is which, and the stored texts."""
