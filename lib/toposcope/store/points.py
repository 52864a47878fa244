"""Making GeoParquet of the files that Spark wrote, as Spark cannot write its metadata."""

from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq

from toposcope.files.locations import Location
from toposcope.schema.geometry import with_points

_DONE = ".geo.parquet"
_ROWS_AT_ONCE = 500_000
_FILES_AT_ONCE = 4


def add_points(folder: Location) -> None:
    """Replace each file of an unpublished table that has no `geometry` yet by one that has."""
    files = [name for name in folder.entries() if name.endswith(".parquet")]
    files = [name for name in files if not name.endswith(_DONE)]
    with ThreadPoolExecutor(_FILES_AT_ONCE if folder.is_local else 1) as pool:
        list(pool.map(lambda name: _rewrite(folder, name), files))


def _rewrite(folder: Location, name: str) -> None:
    target = folder / (name.rsplit(".", 2)[0] + _DONE)
    with (folder / name).open_input() as source, target.open_output() as sink:
        file = pq.ParquetFile(source, pre_buffer=False)
        schema = with_points(file.schema_arrow.empty_table()).schema
        with pq.ParquetWriter(sink, schema, compression="zstd") as writer:
            for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                writer.write_table(with_points(pa.table(batch)))
    (folder / name).delete()
