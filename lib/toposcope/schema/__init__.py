"""The published tables. Each module lists its own in `TABLES`."""

from toposcope.schema import corpus, geography, words

TABLES = {table.name: table for module in (corpus, geography, words) for table in module.TABLES}
