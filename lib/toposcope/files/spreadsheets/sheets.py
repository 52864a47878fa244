"""A file's tables: the header that was found in each, and the records under it."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import BinaryIO

from toposcope.core.errors import InputError
from toposcope.files.spreadsheets.delimited import DelimitedFile
from toposcope.files.spreadsheets.numbers import is_number
from toposcope.files.spreadsheets.records import Record, cell_text
from toposcope.files.spreadsheets.workbooks import read_workbook

HEAD_RECORDS = 100  # The header must be among so many records at the top.

_SEPARATORS = ",;\t|"
_SENTENCE_WORDS = 8
_FENCE = re.compile(r"```\w*")
_RULE = re.compile(r"[-–—=:°%$€£()\[\]]+")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|summe:?|gesamt:?", re.IGNORECASE)

# How sure the caller is that the first of these records is the header. 0 means that it is not.
Judge = Callable[[Sequence[Record]], float]


@dataclass
class Sheet:
    """`separator` is empty in a workbook, and `name` outside one.

    `blanks` counts the rows passed over so far: empty ones, titles, repeated headers and totals.
    """

    name: str
    separator: str
    hidden: bool = False
    score: float = 0
    header: list[str] = field(default_factory=list)
    records: Iterator[Record] = field(default_factory=lambda: iter(()))
    blanks: int = 0

    def where(self, record: Record) -> str:
        return f"sheet {self.name}, row {record.line}" if self.name else f"line {record.line}"


def find_sheets(
    stream: BinaryIO,
    judge: Judge,
    longest: int,
    known: Collection[str] = (),
    encoding: Callable[[], str] | None = None,
) -> list[Sheet]:
    """Each sheet of a workbook, or the one table of a text file, under its best header.

    The stream must be seekable. No cell may have more than `longest` characters. `known` has the
    keys of the headings that the caller expects. A hidden sheet has the score 0.
    """

    def headed(sheet: Sheet, records: Iterator[Record]) -> Sheet:
        return _find_header(sheet, records, (lambda _: 0) if sheet.hidden else judge, known)

    start = stream.read(8)
    stream.seek(0)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or encrypted Excel file; save it as xlsx or CSV")
    if start.startswith(b"PK\x03\x04"):
        found = read_workbook(stream)
        sheets = [headed(Sheet(name, "", hidden), records) for name, hidden, records in found]
    else:
        text = DelimitedFile(stream, encoding() if encoding else "", longest)

        def merit(separator: str) -> tuple[float, ...]:
            """The right separator gives known headings, and rows as wide as the header."""
            try:
                sheet = headed(Sheet("", separator), text.first_records(separator))
            except InputError:
                return ()
            width, named = len(sheet.header), set(map(heading_key, sheet.header)) & set(known)
            fitting = sum(len(record.cells) == width > 1 for record in sheet.records)
            return sheet.score > 0, len(named), fitting, sheet.score, width

        separator = max(_SEPARATORS, key=merit)
        sheets = [headed(Sheet("", separator), text.records(separator))]
    return [sheet for sheet in sheets if sheet.header]


def heading_key(heading: object) -> str:
    """What the spellings of a heading have in common.

    >>> {heading_key(text) for text in ("Place name", "placeName", " PLACE_NAME (old)")}
    {'placename'}
    """
    text = unicodedata.normalize("NFKC", str(heading)[:200]).casefold()
    return re.sub(r"(?<=\w)\s*(\(.*\)|\[.*\])\s*$|[\W_]", "", text)


def _find_header(
    sheet: Sheet, rows: Iterator[Record], judge: Judge, known: Collection[str]
) -> Sheet:
    records = _not_blank(rows, sheet)
    head = list(islice(records, HEAD_RECORDS))
    if not head:
        return sheet
    scores = [0 if record.problem else judge(head[at:]) for at, record in enumerate(head)]
    ranked = sorted(range(len(head)), key=lambda at: -scores[at])
    top = next(at for at in ranked if _is_under_titles(head[at], head[:at], known))
    if head[top].problem:
        raise InputError(f"line {head[top].line}: {head[top].problem}")
    sheet.score, sheet.header = scores[top], [cell_text(cell) for cell in head[top].cells]
    # Under the header may stand a rule, or a row of units such as `-` and `°`.
    below = head[top + 1 : top + 2]
    if below and len(sheet.header) > 1 and _RULE.fullmatch("".join(_texts(below[0]))):
        del head[top + 1]
        sheet.blanks += 1
    sheet.blanks += top
    sheet.records = _body(chain(head[top + 1 :], records), sheet)
    return sheet


def _not_blank(records: Iterator[Record], sheet: Sheet) -> Iterator[Record]:
    for record in records:
        # A table that was copied from a README keeps its fence.
        is_fence = len(record.cells) == 1 and _FENCE.fullmatch(cell_text(record.cells[0]))
        if record.problem or (any(map(cell_text, record.cells)) and not is_fence):
            yield record
        else:
            sheet.blanks += 1


def _is_under_titles(record: Record, above: Sequence[Record], known: Collection[str]) -> bool:
    """Whether the rows above are titles and notes, and not a table that this row belongs to."""
    texts = _texts(record)
    has_sentence = any(len(t.split()) >= _SENTENCE_WORDS and not t.endswith("?") for t in texts)
    fullest_title = min(len(texts), 2) - 1 if has_sentence else len(texts) - 1
    as_full = [row for row in above if _fullness(row) > fullest_title]
    named = len({heading_key(text) for text in texts}.intersection(known))
    if not as_full or named > 1:
        return True
    if has_sentence or any(map(is_number, texts)):
        return False
    is_set_apart = all(b.line == a.line + 1 for a, b in pairwise(above))
    is_set_apart &= record.line > above[-1].line + 1
    return is_set_apart or (named == len(texts) and len(as_full) == 1)


def _fullness(record: Record) -> int:
    """The filled cells, and a header's empty corner. A note such as `Source:,mine` has none."""
    texts = _texts(record)
    if not texts or texts[0].endswith(":") or texts[0].startswith("# "):
        return 0
    return len(texts) + (len(texts) > 1 and not cell_text(record.cells[0]))


def _texts(record: Record) -> list[str]:
    return [text for text in map(cell_text, record.cells) if text]


def _body(records: Iterator[Record], sheet: Sheet) -> Iterator[Record]:
    """The records, without a repeated header or a last row of totals."""
    last, header = None, sheet.header
    for record in records:
        # Files that were joined together have a byte-order mark at each seam.
        first = cell_text(record.cells[0]).lstrip("\ufeff") if record.cells else None
        if first == header[0] and list(map(cell_text, record.cells[1:])) == header[1:]:
            sheet.blanks += 1
            continue
        if last:
            yield last
        last = record
        if sheet.separator and any(map(cell_text, record.cells[len(header) :])):
            problem = f"it has {len(record.cells)} cells but the header has {len(header)}"
            advice = f"quote each cell that holds {sheet.separator!r}"
            last = Record(record.line, (), f"{problem}; {advice}")
    if last and _is_total(last):
        sheet.blanks += 1
    elif last:
        yield last


def _is_total(record: Record) -> bool:
    label, *rest = _texts(record) or [""]
    return bool(_TOTAL.fullmatch(label)) and not any(re.search(r"[^\W\d]", text) for text in rest)
