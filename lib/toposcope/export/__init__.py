"""Maps and files for other programs."""
