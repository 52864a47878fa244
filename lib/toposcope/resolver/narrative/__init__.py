"""Where a long document is set as it goes on, and what that says about its names."""
