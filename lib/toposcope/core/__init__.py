"""What every layer uses: errors, progress, arrays and compilation."""
