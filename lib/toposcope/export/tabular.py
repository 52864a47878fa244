"""A layer as GeoJSON or as CSV."""

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import shapely

from toposcope.core.arrays import Shapes
from toposcope.export.layers import Features
from toposcope.export.text import spreadsheet_cells


def write_geojson(layer: Iterable[Features], file: Path) -> None:
    """Write an RFC 7946 feature collection, with one feature on each line."""
    with file.open("wb") as out:
        out.write(b'{"type":"FeatureCollection","features":[')
        separator = b"\n"
        for rows, shapes in layer:
            geometries = _points(rows) if shapes is None else _geometries(shapes)
            for row, geometry in zip(_plain(rows).to_pylist(), geometries, strict=True):
                feature = {"type": "Feature", "geometry": geometry, "properties": row}
                out.write(separator + orjson.dumps(feature))
                separator = b",\n"
        out.write(b"\n]}\n")


def _points(rows: pa.Table) -> Iterator[dict[str, Any] | None]:
    for point in zip(rows["lon"].to_pylist(), rows["lat"].to_pylist(), strict=True):
        yield None if None in point else {"type": "Point", "coordinates": point}


def _geometries(shapes: Shapes) -> Iterator[orjson.Fragment | None]:
    return (text and orjson.Fragment(text) for text in shapely.to_geojson(shapes))


def write_csv(layer: Iterable[Features], file: Path) -> None:
    """Write UTF-8 with the mark that Excel needs. Shapes go in a column `WKT`, as GDAL expects."""
    with file.open("wb") as out:
        out.write(codecs.BOM_UTF8)
        for number, (rows, shapes) in enumerate(layer):
            names = spreadsheet_cells(pa.array(rows.column_names)).to_pylist()
            cells = pa.table([_cells(column) for column in _plain(rows).columns], names)
            if shapes is not None:
                cells = cells.append_column("WKT", pa.array(shapely.to_wkt(shapes), pa.string()))
            pyarrow.csv.write_csv(cells, out, pyarrow.csv.WriteOptions(include_header=not number))


def _plain(rows: pa.Table) -> pa.Table:
    """Rows with only the values that JSON has: dates become text, and NaN becomes null."""
    for index, column in enumerate(rows.columns):
        if pa.types.is_temporal(column.type):
            column = column.cast(pa.string())
        elif pa.types.is_floating(column.type):
            column = pc.if_else(pc.is_finite(column), column, None)
        elif pa.types.is_list(column.type):
            column = column.cast(pa.list_(pa.string()))
        rows = rows.set_column(index, rows.column_names[index], column)
    return rows


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_list(column.type):
        column = pc.binary_join(column, "; ")
    return spreadsheet_cells(column) if pa.types.is_string(column.type) else column
