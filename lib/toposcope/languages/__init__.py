"""All that is particular to a language, in one folder for each."""
