import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.corpus.settings import CorpusSettings
from toposcope.evaluation.gold import read_gold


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
        (
            '<p><name type="place"><reg>Bursa</reg>\n<placeName>Prusa</placeName>\n</name>.</p>',
            "Prusa.",
        ),
        ("<p>At <reg>Bursa [29.1,40.2]</reg><placeName>Prusa</placeName></p>", "At Prusa"),
        ("<p><placeName>New <reg>York</reg><geo>1 2</geo></placeName></p>", "New York"),
        ('<p>Lo\n<g>\u0304</g>\n <g ref="char:EOLhyphen"/>\n<pb/>don</p>', "Lo\u0304don"),
        (
            '<p>Bri<gap extent="2 letters">\n<desc>..</desc>\n</gap>ol, Ba<gap/>h</p>',
            "Bri••ol, Ba•h",
        ),
        ('<p>Bath<gap extent="1 word"/>and<gap/>York</p>', "Bath and York"),
        ('<p>Lon <milestone break="no"/> don <w>Ba<lb/>th</w></p>', "London Bath"),
        ('<p><w part="I">Lon</w><lb/><w part="F">don</w></p>', "London"),
        ("<p><expan>\n<abbr>Edin<am>.</am></abbr>\n<ex>burgh</ex>\n</expan></p>", "Edinburgh"),
        ("<p><hi>Ost-</hi>\n<hi>und</hi></p>", "Ost- und"),
        ("<p><restore><del>Bath</del></restore></p>", "Bath"),
        ("<p><hi>To</hi>\n<hi>Bath</hi>\n<hi>!</hi></p>", "To Bath!"),
    ],
)
def test_the_text_is_the_authors(read, body, text):
    assert [document.text for document in read("a.xml", tei(body))] == [text]


@pytest.mark.parametrize("between", ["", "\n  "])
def test_a_tokenised_text_gets_its_spaces(read, between):
    body = """<s> <w>To</w> <placeName> <w>New</w> <w>York</w> </placeName> <pc>,</pc> <w>or</w>
        <pc>(</pc> <w> <c>U</c> <c>r</c> </w> <w>'s</w> <pc>)</pc> <pc>.</pc> </s> <s> <pc>"</pc>
        <w>Aix</w> <pc>-</pc> <w>les</w> <pc>"</pc> <w>is</w> <w~join="left">n't</w> </s>"""
    (document,) = read("a.xml", tei(between.join(body.split()).replace("~", " ")))
    assert document.text == """To New York, or (Ur's). "Aix-les" isn't"""
    assert marked(document) == ["New York"]


def test_a_glyph_is_its_mapping(read):
    header = '<charDecl><glyph xml:id="ss"><mapping>ss</mapping></glyph></charDecl>'
    assert read("a.xml", tei('<p>Ka<g ref="#ss"/>el</p>', header))[0].text == "Kassel"


LISTED = """<prefixDef ident="p" matchPattern="(\\d+)" replacementPattern="#none"/>
    <prefixDef ident="p" matchPattern="([a-z]+)" replacementPattern="list.xml#$1"/>
    <prefixDef ident="g" matchPattern="(.+)" replacementPattern="https://geonames.org/$1/"/>
    <place xml:id="kent"><placeName>Kent</placeName><country ref="geonames:1"/>
      <location><region ref="geonames:2"/></location>
      <place xml:id="deal"><idno type="geonames">3</idno>
        <location><geo>51 1</geo></location></place>
    </place>"""
NOWHERE = (None, None, None)


@pytest.mark.parametrize(
    ("name", "gold"),
    [
        ('<region ref="#kent">Kent</region>', NOWHERE),
        ('<district ref="p:deal">Deal</district>', (51, 1, 3)),
        ('<placeName ref="../own.xml#deal">Deal</placeName>', (51, 1, 3)),
        ('<bloc ref="g:77">Europe</bloc>', (None, None, 77)),
        ('<placeName>Pier at <settlement ref="g:3">Deal</settlement></placeName>', NOWHERE),
        (
            '<placeName><hi><settlement ref="g:3">Deal</settlement></hi></placeName>',
            (None, None, 3),
        ),
        ('<name type="place"><reg>Bursa [29.1,40.2]</reg>Prusa</name>', (40.2, 29.1, None)),
        *(
            (f"<placeName>Ely<geo>{point}</geo></placeName>", (52.5, -0.25, None))
            for point in (
                "+52.5 −0.25",
                "52,5 -0,25",
                "52.5,-.25",
                "52.5° N, 0.25° W",
                "52.5 -0.25 9",
            )
        ),
    ],
)
def test_a_name_has_its_own_gold_and_no_other_places(read, name, gold):
    (span,) = read("a.xml", tei(f"<p>{name}</p>", LISTED))[0].spans
    assert (span.lat, span.lon, span.place_id) == gold


def test_gold_may_be_listed_in_another_file_of_the_corpus(tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "all.xml").write_text(tei("", LISTED))
    (tmp_path / "a.xml").write_text(
        tei('<p><placeName ref="lists/all.xml#deal">Deal</placeName></p>')
    )
    mentions = read_gold([str(tmp_path)], CorpusSettings()).mentions
    assert mentions[["lat", "lon"]].values.tolist() == [[51, 1]]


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
