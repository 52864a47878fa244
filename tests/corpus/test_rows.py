import csv
import datetime
import io
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.corpus.documents import Document, Span, read_batch

CLEAN = 'doc_id,text,year,price,zip\n007,"Köln, then\nBath",1903,2.5,01234\n8,York,,3,2\n'
DOCUMENTS = [
    Document("007", "Köln, then\nBath", metadata={"year": 1903, "price": 2.5, "zip": "01234"}),
    Document("8", "York", metadata={"year": None, "price": 3, "zip": "2"}),
]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").replace("\t then", ", then").encode("utf-16"),
        CLEAN.replace(",", ";").replace("; then", ", then").replace("2.5", "2,5"),
        "Letters, 1903\n\n" + CLEAN.replace("\n8", "\n,,,,\n8"),
        CLEAN.replace("doc_id,text", "ID,Full Text"),
    ],
)
def test_a_table_as_people_save_it(read, content):
    assert read("A.CSV", content) == DOCUMENTS


def test_a_workbook_keeps_its_types(read):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["About these letters"])
    sheet = book.create_sheet("Letters")
    for row in ["id", "Text", "sent"], [7, "Bath", datetime.date(1903, 2, 1)]:
        sheet.append(row)
    book.save(stream)
    expected = Document("7", "Bath", metadata={"sent": datetime.date(1903, 2, 1)})
    assert read("a.xlsx", stream.getvalue()) == [expected]


def test_the_text_is_found_or_named(read):
    long = "We left the town of Bath at dawn and rode north"
    assert read("a.csv", f"who,said\nAnn,{long}\n") == [
        Document("a.csv#1", long, metadata={"who": "Ann"})
    ]
    two = f"key,said,heard\nk,{long},{long}!\n"
    assert "set corpus.text_column" in read("a.csv", two)[0].reason
    (named,) = read("a.csv", two, text_column="Heard", id_column="key")
    assert (named.doc_id, named.text) == ("k", long + "!")
    assert "no column 'herd'" in read("a.csv", two, text_column="herd")[0].reason
    assert "no header row" in read("a.csv", f"1,{long}\n2,{long} again\n")[0].reason
    assert read("a.csv", "id,text\n5,A\n", id_column="#")[0].doc_id == "a.csv#1"


def test_a_bad_row_is_rejected_alone(read):
    first, second, third = read("a.csv", "id,text\n1,Bath, York\n2,\n3,Hull\n")
    assert (first.source, first.reason[:22]) == ("a.csv#1", "line 2: it has 3 cells")
    assert (second.doc_id, second.reason, third.text) == ("2", "line 3: it has no text", "Hull")


def test_quotation_marks_in_a_scripts_tsv_are_text(read):
    texts = ['"Bath" he said', '"York', "Hull"]
    assert [
        d.text for d in read("a.tsv", "id\ttext\n" + "".join(f"1\t{t}\n" for t in texts))
    ] == texts


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "−2,5", "1.000"], [1234.5, -2.5, 1000]),
        (["1,234.5", "2.5E+00"], [1234.5, 2.5]),
        (["1.234"], ["1.234"]),
        (["192.168.100.200", "555 123"], ["192.168.100.200", "555 123"]),
        (["1.2.1903", "2.5"], ["1.2.1903", "2.5"]),
        (["1" * 20, "2.5"], ["1" * 20, "2.5"]),
    ],
)
def test_a_column_is_numbers_only_where_that_is_certain(read, cells, values):
    documents = read("a.csv", "text;size\n" + "".join(f"A;{cell}\n" for cell in cells))
    assert [document.metadata["size"] for document in documents] == values


def test_spaces_typed_after_separators_are_no_part_of_a_cell(read):
    documents = read("a.csv", 'id, text\n1, Bath\n2,"York, Hull"\n')
    assert [document.text for document in documents] == ["Bath", "York, Hull"]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")).map("x{}".format))
def test_a_text_is_stored_unchanged(read, text):
    row, table, parquet = {"doc_id": "a", "text": f" {text}"}, io.StringIO(), io.BytesIO()
    csv.writer(table).writerows([row, row.values()])
    pq.write_table(pa.Table.from_pylist([row]), parquet)
    files = {"a.csv": table.getvalue(), "a.parquet": parquet.getvalue()}
    for name, content in (files | {"a.jsonl": json.dumps(row, ensure_ascii=False)}).items():
        assert read(name, content) == [Document(**row)]


ROWS = [{"text": "Köln", "lang": "DE-at"}, {"text": "Bath", "toponyms": [{"start": 0, "end": 4}]}]
LINES = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)


@pytest.mark.parametrize("parts", [1, 3])
@pytest.mark.parametrize(
    "content",
    [*map(LINES.encode, ("utf-8-sig", "utf-16", "cp1252")), json.dumps(ROWS, indent=1)],
)
def test_json_as_people_save_it(read, content, parts):
    assert read("a.jsonl", content, parts) == [
        Document("a.jsonl#1", "Köln", lang="de"),
        Document("a.jsonl#2", "Bath", spans=(Span(0, 4),)),
    ]


DAMAGED = pytest.mark.xfail(strict=True, reason="chardet takes damaged UTF-8 for a code page")


@pytest.mark.parametrize("encoding", ["utf-8", pytest.param("", marks=DAMAGED)])
def test_a_bad_line_costs_no_other(read, encoding):
    bad = [
        b'{"text": "K\xc3',
        b"[1]",
        b'{"text": 5}',
        b'{"text": "a", "toponyms": [{"start": 0, "end": 9}]}',
    ]
    *rejects, good = read(
        "a.jsonl", b"\n".join([*bad, '{"text": "Köln"}'.encode()]), encoding=encoding
    )
    assert [reject.source for reject in rejects] == [f"a.jsonl#{n}" for n in (1, 2, 3, 4)]
    assert good.text == "Köln"


def test_half_an_emoji_can_be_stored_anywhere(read):
    half = "a\ud83d"
    (item,) = read("a.jsonl", json.dumps(dict.fromkeys(("doc_id", "text", "lang", half), half)))
    assert read_batch([("a.jsonl", item)])["text"].to_pylist() == ["a\ufffd"]


def test_parquet_rows_keep_their_numbers_in_any_part(read):
    stream = io.BytesIO()
    pq.write_table(pa.table({"text": list("abcde")}), stream, row_group_size=2)
    documents = read("a.parquet", stream.getvalue(), parts=4)
    assert [(d.doc_id[-1], d.text) for d in documents] == list(zip("12345", "abcde", strict=True))


LONG = "Bath " * 20_000


def repeated(count):
    return pa.DictionaryArray.from_arrays([0] * count, [LONG])


@pytest.mark.parametrize("store_schema", [True, False])
@pytest.mark.parametrize(
    "columns",
    [
        lambda: {"text": repeated(100_000)},
        lambda: {"text": ["a"], "tags": pa.ListArray.from_arrays([0, 100_000], repeated(100_000))},
        lambda: {"text": ["a"] * 500, "in": pa.StructArray.from_arrays([repeated(500)], ["b"])},
        lambda: {"text": ["a"], "n": pa.ListArray.from_arrays([0, 10**6], pa.repeat(0, 10**6))},
    ],
)
def test_what_parquet_stores_once_counts_each_time_it_is_used(read, columns, store_schema):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns()), stream, compression="zstd", store_schema=store_schema)
    *documents, reject = read("a.parquet", stream.getvalue(), max_document_mb=1)
    assert "200 times" in reject.reason
    assert len(documents) <= 10


def test_parquets_nested_columns_are_read_as_they_are(read):
    tags = [["a", None, "b"], None, ["a"]] * 100
    others = {"tags": tags, "who": [{"names": own, "n": 1} for own in tags]}
    table = pa.table({"text": pa.array(["Bath"] * 300).dictionary_encode(), **others})
    table = table.append_column("map", pa.array([[("k", "v")]] * 300, pa.map_("string", "string")))
    table = table.append_column("counts", [[[1, 2]] * 300])
    pq.write_table(table, stream := io.BytesIO(), row_group_size=140)
    found = [document.metadata for document in read("a.parquet", stream.getvalue())]
    assert found == table.drop_columns("text").to_pylist()


def test_a_workbooks_shared_text_counts_each_time_it_is_used(read, monkeypatch):
    monkeypatch.setattr("toposcope.files.spreadsheets.workbooks._SMALL_WORKBOOK", 0)
    book, written, stream = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for cell in ["text", *["x"] * 500]:
        book.active.append([cell])
    book.save(written)
    with zipfile.ZipFile(written) as old, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<t>x</t>", f"<t>{LONG}</t>".encode()))
    (reject,) = read("a.xlsx", stream.getvalue())
    assert "200 times" in reject.reason
