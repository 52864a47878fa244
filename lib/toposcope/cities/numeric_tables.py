"""Tables of labelled rows of numbers, as CSV, xlsx or Parquet: vectors, features or matrices."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from toposcope.core.arrays import Floats
from toposcope.core.errors import InputError
from toposcope.files.spreadsheets import Row
from toposcope.files.spreadsheets.numbers import decimal_marks
from toposcope.files.spreadsheets.records import Record, cell_text
from toposcope.files.spreadsheets.sheets import find_sheets, heading_key

Columns = Mapping[str, Sequence[str]]
Chooser = Callable[[list[str]], list[str]]

_LONGEST_LINE = 1 << 24
_RECORDS_FOR_THE_DECIMAL_MARK = 30
_PANDAS_INDEX = "__index_level_0__"


@dataclass(frozen=True)
class NumericTable:
    """`rows` hold the known columns, and `values` the chosen others. An empty cell is NaN."""

    rows: list[Row]
    headings: list[str]
    values: Floats


def read_numeric_table(file: str, columns: Columns, choose: Chooser = list) -> NumericTable:
    """`columns` has the known columns' other headings. `name` is by default the first column."""
    path = Path(file).expanduser()
    try:
        table = (_parquet if is_parquet(path) else _sheet)(path, columns, choose)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror or error}") from error
    except (InputError, pa.ArrowException) as error:
        raise InputError(f"{file}: {error}") from None
    if not table.values.size:
        raise InputError(f"{file} has no numbers under its header")
    return table


def is_parquet(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".parquet", ".pq")


def _known(header: list[str], columns: Columns) -> dict[str, int]:
    """Where each known column is."""
    if repeated := [heading for heading, uses in Counter(header).items() if heading and uses > 1]:
        raise InputError(f"the column {repeated[0]!r} comes twice")
    keys, found = [heading_key(heading) for heading in header], {}
    for column, others in columns.items():
        if places := [
            keys.index(key) for key in map(heading_key, (column, *others)) if key in keys
        ]:
            found[column] = places[0]
    found.setdefault("name", header.index(_PANDAS_INDEX) if _PANDAS_INDEX in header else 0)
    return found


def _others(header: list[str], known: Mapping[str, int]) -> list[str]:
    rest = [heading for at, heading in enumerate(header) if at not in known.values()]
    return [heading for heading in rest if heading not in ("", _PANDAS_INDEX)]


def _width(records: Sequence[Record]) -> float:
    """The header is the first of the widest rows. Its corner may be empty."""
    texts = [cell_text(cell) for cell in records[0].cells[1:]]
    return sum(1 for text in texts if text and not {";", "\t"}.intersection(text))


def _sheet(path: Path, columns: Columns, choose: Chooser) -> NumericTable:
    with path.open("rb") as stream:
        sheets = [sheet for sheet in find_sheets(stream, _width, _LONGEST_LINE) if sheet.score]
        if len(sheets) != 1:
            raise InputError(f"it must hold one table, of labels and numbers, not {len(sheets)}")
        (sheet,) = sheets
        corner, *rest = sheet.header
        if corner and decimal_marks(rest) and all(cell[:1] in "-0123456789" for cell in rest):
            raise InputError("its first row is numbers; it needs a header, such as name,v1,v2")
        known = _known(sheet.header, columns)
        headings = choose(_others(sheet.header, known))
        position = {heading: at for at, heading in enumerate(sheet.header)}
        chosen = [position[heading] for heading in headings]
        head = list(islice(sheet.records, _RECORDS_FOR_THE_DECIMAL_MARK))
        marks = decimal_marks(cell_text(cell) for record in head for cell in record.cells[1:])
        mark = min(marks) if len(marks) == 1 else "." if sheet.separator in ",\t" else None
        rows, values = [], []
        for record in chain(head, sheet.records):
            where = sheet.where(record)
            if record.problem:
                raise InputError(f"{where}: {record.problem}")
            cells = [*map(cell_text, record.cells), *[""] * (len(position) - len(record.cells) + 1)]
            own = {column: cells[at] for column, at in known.items()}
            rows.append(Row(f"{path}, {where}", own, lambda _: mark))
            values.append(_numbers(where, headings, [cells[at] for at in chosen], mark))
    return NumericTable(rows, headings, np.array(values))


def _numbers(where: str, headings: list[str], texts: list[str], mark: str | None) -> Floats:
    if mark == ".":
        with suppress(ValueError):
            return np.array(texts, float)
    row = Row(where, dict(zip(headings, texts, strict=True)), lambda _: mark)
    return np.array([row.number(heading) for heading in headings], float)


def _parquet(path: Path, columns: Columns, choose: Chooser) -> NumericTable:
    table = pq.read_table(path)
    known = _known(table.column_names, columns)
    others = _others(table.column_names, known)
    if lists := [name for name in others if hasattr(table[name].type, "value_field")]:
        headings, values = [], _lists(table[lists[0]].combine_chunks(), lists[0])
    else:
        headings = choose(others)
        values = np.empty((len(table), len(headings)))
        for at, heading in enumerate(headings):
            values[:, at] = table[heading].cast(pa.float64(), safe=False).to_numpy()
    described = pa.table({column: table.column(at) for column, at in known.items()}).to_pylist()
    rows = [
        Row(f"{path}, row {number}", {column: cell_text(cell) for column, cell in cells.items()})
        for number, cells in enumerate(described, start=1)
    ]
    return NumericTable(rows, headings, values)


def _lists(column: pa.Array, name: str) -> Floats:
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    if len(np.unique(lengths[lengths > 0])) > 1:
        raise InputError(f"the lists in the column {name} differ in length")
    values = np.full((len(column), lengths.max(initial=0)), np.nan)
    flat = column.flatten().cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    values[lengths > 0] = flat.reshape(np.count_nonzero(lengths), values.shape[1])
    return values
