import datetime as dt
import io
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reportlab.pdfgen.canvas import Canvas

from toposcope.core.errors import InputError
from toposcope.corpus.catalogue import read_catalogue
from toposcope.corpus.documents import Document
from toposcope.corpus.files import CorpusFile
from toposcope.corpus.settings import CorpusSettings
from toposcope.corpus.source import Source
from toposcope.stages.reading import share_out
from toposcope.store.summary import status_of

TEXT = "We sailed from Lisbon to São Paulo, and then to New York & Boston."


@pytest.fixture(scope="module")
def mixed(run_job, tmp_path_factory):
    """A run on a folder that holds one text in every format."""
    folder, markup = tmp_path_factory.mktemp("mixed") / "c", TEXT.replace("&", "&amp;")
    folder.mkdir()
    rows = [{"id": 7, "at": "2026-01-05T10:00+01:00", "text": TEXT, "lat": 1, "a.b": [1]}] * 2
    files = {
        "a.txt": TEXT,
        "a.html": f"<p>{markup}",
        "a.csv": f'text,year,sent\n"{TEXT}",1903,21/02/1503\n\n,\n',
        "a.jsonl": "\n".join(map(json.dumps, rows)),
        "tei.xml": f'<TEI><text><pb n="iv"/><p>{markup}</p></text></TEI>',
        "wiki.xml": f"<mediawiki><page><revision><text>{markup}</text></revision></page>",
        "catalogue.csv": "File;Title;year;shelf\na.txt;A Voyage;1850,5;007\n",
        ".DS_Store": "x",
        "map.png": "x",
        "tour.md": "# Out\n\nTo [Bergen](Rome).\n\n# Home\n\nTo Leith.",
    }
    for name, content in files.items():
        (folder / name).write_text(content, "utf-8")
    pq.write_table(pa.table({"text": [TEXT]}), folder / "a.parquet")
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        archive.writestr("b.txt", TEXT)
    canvas = Canvas(str(folder / "a.pdf"))
    canvas.drawString(50, 700, TEXT)
    canvas.save()
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "Text", TEXT
    book.save(folder / "a.xlsx")
    return run_job(folder, folder.parent / "out", {"metadata": str(folder / "catalogue.csv")})


def test_the_same_text_in_every_format_gives_the_same_mentions(mixed):
    assert list(mixed.table("documents").query("doc_id != 'c/tour.md'").text) == [TEXT] * 10
    mentions = mixed.table("mentions").query("doc_id != 'c/tour.md'")
    assert {"Lisbon", "Boston"} <= set(mentions.text)
    assert set(mentions.groupby(["start_char", "end_char", "place_id"], dropna=False).size()) == {
        10
    }
    assert set(mentions[mentions.doc_id == "c/tei.xml"].page) == {"iv"}
    assert set(mentions[mentions.doc_id == "c/a.pdf"].page) == {"1"}


def test_a_files_headings_are_its_passages_chapters(mixed):
    passages = mixed.table("passages").query("doc_id == 'c/tour.md'").sort_values("passage")
    assert list(passages.chapter) == ["Out", "Home"]


def test_the_summary_counts_encodings_and_blank_rows(mixed):
    assert (mixed.manifest["encodings"], mixed.manifest["blank_rows"]) == ({"utf-8": 7}, 2)
    assert "encodings   7 utf-8" in status_of(mixed)
    assert "1 .png" in status_of(mixed)


def test_a_repeated_row_is_counted_and_kept_once(mixed):
    assert (mixed.manifest["changes"]["superseded"], len(mixed.table("rejects"))) == (1, 0)


def test_the_users_columns_are_kept_and_joined(mixed):
    documents = mixed.table("documents").set_index("doc_id")
    assert list(documents.loc["c/a.txt", ["title", "year", "shelf"]]) == ["A Voyage", 1850.5, "007"]
    assert documents.year["c/a.csv#1"] == 1903
    assert (documents.meta_lat["7"], list(documents["a.b"]["7"])) == (1, [1])


def test_the_users_columns_keep_their_types(mixed):
    documents = mixed.table("documents").set_index("doc_id")
    assert documents.sent.dropna().to_dict() == {"c/a.csv#1": dt.date(1503, 2, 21)}
    assert list(documents["at"].dropna()) == [dt.datetime(2026, 1, 5, 9, tzinfo=dt.UTC)]
    assert (documents.id.dtype, documents.id.dropna().to_dict()) == ("Int64", {"7": 7})


def test_a_first_run_has_added_every_document(mixed):
    added = dict.fromkeys(mixed.table("documents").doc_id, "added")
    assert dict(mixed.table("changes").values) == added


def catalogue(content, *names):
    return read_catalogue(Source(io.BytesIO(content.encode()), "m.csv", CorpusSettings()), names)


@pytest.mark.parametrize("key", ["d/e/a.txt", "e\\a.txt", "a.txt", "a"])
def test_a_row_names_its_file_by_any_end_of_its_path(key):
    table = catalogue(f"id,scan,year\n1,{key},1903\n", "d/e/a.txt", "d/b.txt")
    described = table.describe(Document("d/e/a.txt", "", metadata={"author": "Ann"}), "d/e/a.txt")
    assert described.metadata == {"author": "Ann", "id": 1, "year": 1903}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,year\na.txt,1\n", "a.txt could be d/a.txt or e/a.txt"),
        ("file,year\nd/a.txt,1\nd/a.txt,2\n", "line 3: d/a.txt has another row"),
        ("file,year\nz.txt,1\n", "names no file of the corpus"),
        ("who,year\nAnn,1\n", "no rows under a column of ids"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        catalogue(content, "d/a.txt", "e/a.txt")


def test_large_files_are_shared_and_small_ones_packed():
    dump = share_out([CorpusFile("enwiki.xml.bz2", "", 100 << 20)], 8)
    assert sorted(part.index for task in dump for _, part in task) == list(range(8))
    assert len(dump) == 8
    small = share_out([CorpusFile(f"{n}.txt", "", 100) for n in range(1000)], 2)
    assert [len(task) for task in small] == [500, 500]
