"""A layer as a GeoPackage or as GeoParquet."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import shapely

from toposcope.export.layers import Features
from toposcope.schema.geometry import GEOMETRY, as_geoparquet, with_points


def write_geoparquet(layer: Iterable[Features], file: Path) -> None:
    first = next(tables := _tables(layer))
    with pq.ParquetWriter(file, first.schema, compression="zstd") as writer:
        for rows in filter(len, chain([first], tables)):
            writer.write_table(rows)


def write_geopackage(layer: Iterable[Features], file: Path, name: str) -> None:
    """Write one layer with GDAL. A list becomes text, as the format has no lists."""
    from pyogrio import write_arrow

    first = next(tables := map(_flattened, _tables(layer)))
    batches = (batch for rows in chain([first], tables) for batch in rows.to_batches())
    is_points = b"Point" in first.schema.metadata[b"geo"]
    write_arrow(
        pa.RecordBatchReader.from_batches(first.schema, batches),
        file,
        layer=name,
        driver="GPKG",
        geometry_name=GEOMETRY,
        geometry_type="Point" if is_points else "Unknown",
        crs="EPSG:4326",
        dataset_options={"VERSION": "1.3"},  # GDAL before 3.7 warns about later versions.
        layer_options={"FID": _free("fid", first), "GEOMETRY_NAME": _free("geom", first)},
    )


def _tables(layer: Iterable[Features]) -> Iterator[pa.Table]:
    for rows, shapes in layer:
        # A user's own column of that name gives way, as it does to the columns of `documents`.
        own = _free(GEOMETRY, rows)
        rows = rows.rename_columns([own if c.lower() == GEOMETRY else c for c in rows.column_names])
        # DuckDB marks a column as required if it can tell that it has no nulls, which varies.
        rows = rows.cast(pa.schema(field.with_nullable(True) for field in rows.schema))
        if shapes is None:
            yield with_points(rows)
        else:
            wkb = pa.array(shapely.to_wkb(shapes).tolist(), pa.binary())
            yield as_geoparquet(rows.append_column(GEOMETRY, wkb))


def _flattened(rows: pa.Table) -> pa.Table:
    for at, column in enumerate(rows.columns):
        if pa.types.is_list(column.type):
            text = pc.binary_join(column.cast(pa.list_(pa.string())), "; ")
            rows = rows.set_column(at, rows.column_names[at], text)
    return rows


def _free(name: str, rows: pa.Table) -> str:
    taken = {column.lower() for column in rows.column_names}
    while name in taken:
        name = f"meta_{name}" if name.endswith(GEOMETRY) else f"{name}_"
    return name
