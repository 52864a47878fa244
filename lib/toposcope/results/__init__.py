"""What `toposcope.open` returns, and its figures. These need both `query/` and `export/`."""
