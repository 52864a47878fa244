"""Every row, sheet and book ends as a document, a reject or a counted blank."""

import csv
import io
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.core.errors import InputError
from toposcope.corpus.catalogue import read_catalogue
from toposcope.corpus.documents import Document
from toposcope.corpus.formats import read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.corpus.source import BLANK, Source
from toposcope.files.spreadsheets import read_rows

PROSE = "We left the town of Bath at dawn and rode north"


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def tallied(name, data):
    tally = Counter()
    return list(read_stream(lambda: io.BytesIO(data), name, CorpusSettings(), tally=tally)), tally


LABELS = st.sampled_from(
    ["Text", "File", "body", "Item", '"', 'say "so', '"Aye', 'no"', "a, b", ""]
)
TEXTS = st.sampled_from([PROSE, f'"{PROSE}', f'{PROSE}."', f'"Go," {PROSE}'])


@pytest.mark.parametrize("kind", ["csv", "bare.csv", "tsv", "bare.tsv", "xlsx"])
@given(
    titles=st.lists(st.sampled_from([["My letters"], []]), max_size=3),
    heading=st.sampled_from(["text", "remarks"]),
    rows=st.lists(st.none() | st.tuples(LABELS, TEXTS), max_size=6),
)
def test_every_row_is_accounted_for(kind, titles, heading, rows):
    body = [[f"r{at}", *row] if row else [] for at, row in enumerate([("Item", PROSE), *rows])]
    table = [*titles, ["id", "kind", heading], *body, ["last", "Item", PROSE]]
    separator, stream = "\t" if "tsv" in kind else ",", io.StringIO()
    if "bare" in kind:
        stream.writelines(separator.join(row) + "\n" for row in table)
    else:
        csv.writer(stream, delimiter=separator).writerows(table)
    data = workbook(Letters=table) if kind == "xlsx" else stream.getvalue().encode()
    items, tally = tallied(f"a.{kind}", data)
    if kind == "bare.csv":  # Here a pair of quotation marks rightly makes one cell of many lines.
        cells = [str(item) for item in items if isinstance(item, Document)]
        lines = len(items) + sum(cell.count("\\n") for cell in cells) + tally[BLANK]
        assert lines == len(table) - 1
    else:
        assert [item.doc_id for item in items] == [row[0] for row in body if row] + ["last"]
        assert len(items) + tally[BLANK] == len(table) - 1


def test_a_cell_that_looks_like_a_heading_is_no_header(read):
    content = "".join(f"{kind},{PROSE}\n" for kind in ("Map", "Text", "Map"))
    assert [d.text for d in read("a.csv", "kind,notes\n" + content)] == [PROSE] * 3
    table = io.BytesIO(b"Scan,Level\na.txt,File\nb.txt,Item\n")
    catalogue = read_catalogue(Source(table, "c.csv", CorpusSettings()), ["a.txt", "b.txt"])
    assert catalogue.rows == {"a.txt": {"Level": "File"}, "b.txt": {"Level": "Item"}}
    with pytest.raises(InputError, match="the nearest has label, kind"):
        read_rows(
            b"label,kind\nBath,Town\nYork,City\nHull,Port\n", "f", {"name": ["city"]}, ["name"]
        )


def test_every_sheet_is_read_or_reported(read):
    data = workbook(
        Codes=[["code", "means"], ["a", "autograph"]],
        Later=[["id", "letter"], [2, PROSE]],
        Early=[["id", "text"], [1, "Bath"]],
        Hidden=[["id", "text"], [3, "York"]],
    )
    first, codes, second, hidden = read("a.xlsx", data)
    assert (first.text, second.text) == ("Bath", PROSE)
    assert (codes.source, codes.skipped, hidden.skipped) == ("a.xlsx#Codes", False, True)


def test_a_quotation_mark_left_open_costs_one_row(read):
    reject, *documents = read("a.csv", 'id,text\n1,"Bath\n2,York\n3,"Hull,\nLeeds"\n')
    assert reject.reason.startswith("line 2: its quotation marks")
    assert [document.text for document in documents] == ["York", "Hull,\nLeeds"]


def test_a_spreadsheets_tsv_keeps_its_cells_of_several_lines(read):
    assert read("a.tsv", 'id\ttext\n1\t"Bath\n""York"""\n')[0].text == 'Bath\n"York"'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"body,said\nSynod,{PROSE}\n"),
        ("a.jsonl", f'{{"body": "Synod", "said": "{PROSE}"}}'),
    ],
)
def test_a_label_under_a_texts_heading_gets_a_message(read, name, content):
    assert "could be body or said; set corpus.text_column" in read(name, content)[0].reason
    assert read(name, content, text_column="said")[0].text == PROSE
    assert read(name, content, text_column="body")[0].text == "Synod"


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["4.125E+02", "2.500E-03"], [412.5, 0.0025]),
        (["2.9", "2.10"], ["2.9", "2.10"]),
        (["2.50", "3.25", "4"], [2.5, 3.25, 4]),
        (["2.1"] * 1000 + ["2.10"], [2.1] * 1000 + ["2.10"]),
    ],
)
def test_numbers_keep_their_value_and_codes_their_spelling(read, cells, values):
    documents = read("a.csv", "text,size\n" + "".join(f"A,{cell}\n" for cell in cells))
    assert [document.metadata["size"] for document in documents] == values


@pytest.mark.parametrize("footer", ["*** END OF THE PROJECT GUTENBERG EBOOK ***\nUtah\n\n", ""])
def test_each_of_gutenbergs_books_in_a_file_is_a_document(read, footer):
    content = "".join(
        f"The Project Gutenberg eBook of {town}\n\nTitle: {town}\n\n"
        f"*** START OF THE PROJECT GUTENBERG EBOOK {town} ***\n\nTo {town}.\n\n{footer}"
        for town in ("Bath", "York")
    )
    assert read("a.txt", content) == [
        Document("a.txt", "To Bath.\n", "Bath"),
        Document("a.txt#2", "To York.\n", "York"),
    ]


def test_a_class_hides_a_pages_number_and_nothing_else(read):
    content = """<body hidden class="pagenums"><div class="pagenum-left">To
        <span class="pagenum">[Pg 12]</span>Bath</div>"""
    assert read("a.html", content)[0].text == "To Bath"


def test_a_file_is_counted_under_its_encoding(read):
    text = "Из Твери мы поехали в Новгород."
    assert tallied("a.txt", text.encode("cp1251")) == ([Document("a.txt", text)], {"cp1251": 1})
    for name, content in ("a.txt", text), ("a.csv", f"text\n{text}"), ("a.html", f"<p>{text}"):
        assert read(name, content.encode("koi8-r"), encoding="koi8-r")[0].text == text
    with pytest.raises(InputError, match="'rot13' is not an encoding"):
        CorpusSettings(encoding="rot13")
