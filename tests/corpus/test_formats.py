import bz2
import csv
import gzip
import io
import lzma
import tarfile
import zipfile
from compression import zstd

import pytest

from toposcope.corpus.documents import Document, Span


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_compressed_files_and_archives(read):
    for suffix, module in {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}.items():
        assert read(f"a.txt.{suffix}", module.compress(b"Bath")) == [
            Document(f"a.txt.{suffix}", "Bath")
        ]
    members = {"d/a.txt": "Bath", "b.csv.gz": gzip.compress(b"text\nYork"), "bad.xml": "<TEI>"}
    members |= {"__MACOSX/d/._a.txt": "x", ".DS_Store": "x", "map.PNG": "x", "c.pdf": "x"}
    first, second, *others = read("z.zip", zipped(members), parts=2)
    assert (first.doc_id, second.doc_id) == ("z.zip/d/a.txt", "z.zip/b.csv.gz#1")
    assert [other.skipped for other in others] == [False, True, True, True, False]
    stream, member = io.BytesIO(), tarfile.TarInfo("./a.txt")
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        member.size = 4
        archive.addfile(member, io.BytesIO(b"Bath"))
    assert read("t.tgz", stream.getvalue()) == [Document("t.tgz/a.txt", "Bath")]


def test_html_gives_what_a_browser_shows(read):
    (page,) = read(
        "a.html",
        """<html lang=fr-FR><title>Tour</title><style>p {}</style><meta name=author content=Ann>
        <h1>Orl&eacute;ans</h1><script>Rome()</script><p>To <b>Ba</b>th<br>York<!-- Troy -->
        <p hidden>Hull""",
    )
    assert page == Document(
        "a.html",
        "Orléans\n\nTo Bath\nYork",
        "Tour",
        "fr",
        metadata={"author": "Ann"},
        chapters=((0, "Orléans"),),
    )


def test_gold_xml(read):
    trconll = """<corpus><doc id="d1"><s><w tok="In"/><toponym term="New York"><candidates>
        <cand lat="1" long="2"/><cand lat="40.7" long="-74" selected="yes"/></candidates></toponym>
        <w tok=","/><toponym term="Oak Camp"/></s></doc></corpus>"""
    spans = Span(3, 11, 40.7, -74), Span(13, 21)
    assert read("a.xml", trconll) == [Document("d1", "In New York, Oak Camp", spans=spans)]
    lgl = """<articles><article docid="7"><text><![CDATA[A\r\nBath]]></text><toponyms><toponym>
        <start>3</start><end>7</end><phrase>Bath</phrase><gaztag geonameid="9"><lat>51</lat>
        <lon>-2</lon></gaztag></toponym></toponyms></article></articles>"""
    assert read("a.xml", lgl) == [Document("7", "A\nBath", spans=(Span(2, 6, 51, -2, 9),))]
    assert "'Hull' is not at 3-7" in read("a.xml", lgl.replace(">Bath<", ">Hull<"))[0].reason


def entity_bomb():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<!DOCTYPE TEI [<!ENTITY e0 "Bath Bath">{levels}]><TEI><text>&e10;</text></TEI>'


def nested_zip():
    content = zipped({"a.txt": "Bath"})
    for _ in range(5):
        content = zipped({"a.zip": content})
    return content


WIKI = "<mediawiki><page><title>A</title><revision><text>{}</text></revision></page>"
PAST_A_LIMIT = {
    "big.txt": (lambda: "a" * 1_000_001, "limit of 1 MB"),
    "line.jsonl": (lambda: "a" * 1_000_001, "limit of 1,000,000"),
    "bomb.jsonl.gz": (lambda: gzip.compress(b'{"text": "a"}\n' * 300_000), "200 times"),
    "bomb.zip": (lambda: zipped({"a.csv": "text\n" * 900_000}), "200 times"),
    "bomb.xml.bz2": (lambda: bz2.compress(WIKI.format("a" * 3_000_000).encode()), "200 times"),
    "layers.zip": (nested_zip, "limit of 4 levels"),
    "entities.xml": (entity_bomb, "limit"),
    "wide.xml": (lambda: "<TEI>" + "<a/>" * 70_000, "more elements"),
    "wide.csv": (lambda: "a," * 2000 + "text\n", "limit of 2,000"),
    "deep.xml": (lambda: "<TEI>" + "<a>" * 300, "limit of 256"),
    "deep.md": (lambda: "- " * 30 + "Bath", "limit of 50"),
    "deep.html": (lambda: "<div>" * 3000 + "Bath", "limit of 2,000"),
    "deep.jsonl": (lambda: '{"text": "a", "b": ' + "[" * 300 + "]" * 300 + "}", "limit of 256"),
    "deeper.jsonl": (lambda: '{"b": ' + "[" * 90_000, "limit of 256"),
    "wiki.xml": (lambda: WIKI.format("{{a|" * 5000), "limit of 40"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_with_its_name(read, name):
    make, message = PAST_A_LIMIT[name]
    (reject,) = read(name, make(), max_document_mb=1)
    assert reject.source.startswith(name)
    assert message in reject.reason


def test_gutenbergs_header_credits_and_licence_are_no_part_of_the_book(read):
    content = """The Project Gutenberg EBook of A Tour, by Ann Lee\n\nTitle: A Tour\n    In Wales\n
Author: Ann Lee\n\nLanguage: English\n\n*** START OF THIS PROJECT GUTENBERG EBOOK A
TOUR ***\n\nProduced by Bo in Ohio\n\nTo _Bath_.\n\nEnd of Project Gutenberg's A Tour\n\nUtah"""
    (book,) = read("a.txt", content.replace("\n", "\r\n"))
    metadata = {"author": "Ann Lee", "subtitle": "In Wales"}
    assert book == Document("a.txt", "To _Bath_.\n", "A Tour", "en", metadata=metadata)


def test_the_real_books(read, shared_data):
    for language in "en", "de", "pt":
        folder = shared_data / "books" / language
        for row in csv.DictReader(folder.with_suffix(".csv").read_text("utf-8").splitlines()):
            data = (folder / row["file"]).read_bytes()
            (book,) = read(row["file"], data)
            true_text = data.decode(row["encoding"]).replace("\r\n", "\n")
            assert book.text[20_000:60_000] in true_text
            assert "Literary Archive Foundation" not in book.text
            assert "SMALL PRINT" not in book.text
            assert book.title.lower()[:15] in row["title"].lower()
            assert book.metadata["author"].split()[-1] in row["author"]
