"""A tally on disk, from which the next run adds and subtracts."""

from typing import NamedTuple

import pyarrow as pa
from scipy import sparse

from toposcope.core.arrays import Indices
from toposcope.files.locations import Location
from toposcope.words.tally import TOTALS, Tally

_FILE = "tally.arrow"


class Tallied(NamedTuple):
    tally: Tally
    cells: Indices  # Of its regions.


def write_tally(tallied: Tallied, folder: Location) -> None:
    """Each array is a list in the file's one row."""
    (words, totals, uses, damped_uses), cells = tallied
    arrays = [cells, words, totals.ravel()]
    arrays += [part for m in (uses, damped_uses) for part in (m.data, m.indices, m.indptr)]
    lists = [pa.LargeListArray.from_arrays([0, len(array)], array) for array in arrays]
    row = pa.table({str(at): values for at, values in enumerate(lists)})
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with (
        (folder / _FILE).open_output() as stream,
        pa.ipc.new_file(stream, row.schema, options=options) as file,
    ):
        file.write_table(row)


def read_tally(folder: Location) -> Tallied:
    with (folder / _FILE).open_input() as stream:
        row = pa.ipc.open_file(stream).get_batch(0)
    cells, words, totals, *parts = (column.values for column in row.columns)
    shape, arrays = (len(words), len(cells)), [part.to_numpy() for part in parts]
    uses, damped_uses = (sparse.csr_array(tuple(own), shape) for own in (arrays[:3], arrays[3:]))
    tally = Tally(words, totals.to_numpy().reshape(len(words), len(TOTALS)), uses, damped_uses)
    return Tallied(tally, cells.to_numpy())
