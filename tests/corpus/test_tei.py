import pytest
from hypothesis import given
from hypothesis import strategies as st


def tei(body, header="", doctype=""):
    return f"{doctype}<TEI><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"


def marked(document):
    return [document.text[span.start : span.end] for span in document.spans or ()]


def page_of(document, word):
    return [page for start, page in document.pages if start <= document.text.index(word)][-1]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<head>One</head><p>To\n  <hi>Bath</hi>.</p>", "One\n\nTo Bath."),
        ("<p><choice> <abbr>Edin.</abbr> <expan>Edinburgh</expan> </choice>.</p>", "Edinburgh."),
        ("<p><choice><sic>Lodnon</sic><corr>London</corr></choice></p>", "London"),
        ("<p><app><rdg>Rome</rdg><lem>Troy</lem></app> <del>Bath</del>fell</p>", "Troy fell"),
        ('<p><orig reg="York">Yorke</orig></p>', "York"),
        ('<p>Trow-\n<lb break="no"/> <pb n="2"/><fw>BATH</fw> bridge</p>', "Trowbridge"),
        ('<p>New-<lb break="no"/>York, Ber-<lb/>lin</p>', "New-York, Berlin"),
        ("<p>Ost-<lb/>und West<lb/>Rom</p>", "Ost-\nund West\nRom"),
        ("<p>New<note>Of Ohio.</note> York.</p><p>Next</p>", "New York.\n\nOf Ohio.\n\nNext"),
        ('<p>A<note resp="#ed">Rome</note><note type="editorial">Troy</note></p>', "A"),
        ('<p>A<note resp="#author">Rome</note><note hand="#other">Troy</note></p>', "A\n\nRome"),
        ("<table><row><cell>Bath</cell><cell>York</cell></row></table>", "Bath\n\nYork"),
        ("<p>Orl&eacute;ans &agr; &own; <![CDATA[&eacute;]]></p>", "Orléans α &own; &eacute;"),
        ('<p><name type="place"><reg>Athens [23.7,38]</reg>Athenae</name></p>', "Athenae"),
    ],
)
def test_the_text_is_the_authors(read, body, text):
    assert [document.text for document in read("a.xml", tei(body))] == [text]


def test_a_note_is_cited_on_the_page_where_it_stands(read):
    body = '<pb n="7"/><p>Bath<note>Rome</note> <pb n="8"/>York</p><p>Hull</p>'
    (document,) = read("a.xml", tei(body))
    assert [page_of(document, w) for w in ("Bath", "Rome", "York", "Hull")] == ["7", "7", "8", "8"]


def test_marked_names_are_spans_with_their_gold(read):
    header = '<place xml:id="y"><location><geo>53.96 -1.08</geo></location></place>'
    body = """<p>😀 <placeName ref="http://sws.geonames.org/2656173/"> Bath </placeName>,
        <placeName ref="#y"><settlement>York</settlement></placeName>,
        <rs type="place">Hull</rs></p>"""
    (document,) = read("a.xml", tei(body, header))
    assert marked(document) == ["Bath", "York", "Hull"]
    gold = [(span.place_id, span.lat, span.lon) for span in document.spans]
    assert gold == [(2656173, None, None), (None, 53.96, -1.08), (None, None, None)]


def test_no_other_file_is_opened_and_what_is_left_out_is_reported(read, tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY own "FETCHED">')
    (tmp_path / "chapter.txt").write_text("FETCHED")
    doctype = f"""<!DOCTYPE TEI SYSTEM "{tmp_path}/own.dtd" [<!ENTITY here "<hi>Bath</hi>">
        <!ENTITY two SYSTEM "{tmp_path}/chapter.txt">
        <!ENTITY % more SYSTEM "{tmp_path}/own.dtd"> %more; <!ENTITY later "York">]>"""
    body = '<p>&here; &later; &own; &two; <orig reg="N&icirc;mes">N.</orig></p>'
    document, reject = read("a.xml", tei(body, doctype=doctype))
    assert document.text == "Bath York &own; Nîmes"
    assert "chapter.txt is left out" in reject.reason


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("UTF-8", "utf-8-sig"),
        ("UTF-8", "utf-16"),
        ("ISO-8859-1", "utf-8"),
        ("UTF-8", "cp1252"),
        ("ISO-8859-2", "iso8859_2"),
    ],
)
def test_the_encoding_is_the_one_that_was_saved(read, declared, saved):
    content = tei("<p>Köln</p>", doctype=f'\n<?xml version="1.0" encoding="{declared}"?>')
    assert read("A.XML", content.encode(saved))[0].text == "Köln"


def test_a_corpus_gives_a_document_for_each_work(read):
    documents = read("a.xml", f"<teiCorpus>{tei('<p>A</p>')}{tei('<p>B</p>')}</teiCorpus>")
    assert [(d.doc_id, d.text) for d in documents] == [("a.xml#1", "A"), ("a.xml#2", "B")]


PIECES = ["a", "é😀", " ", "\n", "b-", "<lb/>", '<lb break="no"/>', '<pb n="1"/>', "</p><p>"]
PIECES += ["<note>n <placeName>Bath</placeName></note>", "<placeName> Bath</placeName>", "&amp;"]
PIECES += ['<placeName>Ba-<lb break="no"/>th<note>x</note></placeName>']


@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_offsets_hold_whatever_surrounds_a_name(read, pieces):
    (document,) = read("a.xml", tei(f"<p>Start {''.join(pieces)}</p>"))
    assert marked(document) == ["Bath"] * sum("placeName" in piece for piece in pieces)
    starts = [start for start, _ in document.pages]
    assert starts == sorted(set(starts))


def test_the_real_samples(sample):
    (frye,) = sample("tei/frye.xml")
    assert frye.metadata == {"author": "Alexis Everett Frye", "date": "1903"}
    assert "Athenæum" in frye.text
    assert "University of Texas Libraries" not in frye.text
    assert page_of(frye, "To TEACHERS:— Strictly speaking") == "3"
    (journal,) = sample("tei/humboldt-england-1790.xml")
    assert journal.lang == "de"
    assert "Trowbridge" in marked(journal)
    assert "Die Datierung der einzelnen" not in journal.text
    assert "in great estimation" in sample("tei/perseus-holinshed-scotland.xml")[0].text
