import io
import zipfile

import pytest

from toposcope.corpus.documents import Document

TEXT = "To Łódź\n\nWe left Bergen for Köln.\n\nNear Oslo.\n\nThen Paris."
CHAPTERS = ((0, "To Łódź"),)

DOCX = {
    "word/document.xml": """<w:document xmlns:w="w"><w:body>
    <w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>To Łódź</w:t></w:r></w:p>
    <w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>We left </w:t></w:r>
    <w:del><w:r><w:delText>Lima</w:delText></w:r></w:del><w:moveFrom><w:r><w:t>Rome</w:t></w:r>
    </w:moveFrom><w:ins><w:r><w:t>Ber</w:t><w:softHyphen/></w:r></w:ins><w:r><w:t>gen</w:t></w:r>
    <w:r><w:footnoteReference w:id="2"/></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>Quito</w:t></w:r>
    <w:r><w:instrText>HYPERLINK Cairo</w:instrText><w:tab/><w:t>for Köln.</w:t></w:r>
    <w:r><w:commentReference w:id="2"/></w:r></w:p>
    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>Then Paris.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
    </w:body></w:document>""",
    "word/footnotes.xml": """<footnotes><footnote id="2"><p><r><t> Near Oslo.</t></r></p></footnote>
    </footnotes>""",
    "word/styles.xml": '<s><style styleId="berschrift1"><name val="heading 1"/></style></s>',
    "word/header1.xml": "<hdr><p><r><t>Zanzibar</t></r></p></hdr>",
    "word/comments.xml": '<comments><comment id="2"><p><r><t>Hull</t></r></p></comment></comments>',
}
ODT = {
    "content.xml": """<document-content><body><text><tracked-changes><p>Lima</p></tracked-changes>
    <h outline-level="1">To Łódź</h><p>We left <span>Ber</span>gen<note>
    <note-citation>1</note-citation><note-body><p>Near Oslo.</p></note-body></note><s/>for
    Köln.<annotation><p>Hull</p></annotation></p><list><list-item><p>Then Paris.</p></list-item>
    </list></text></body></document-content>""",
    "styles.xml": "<document-styles><header><p>Zanzibar</p></header></document-styles>",
}
RTF = r"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Georgia;}{\f1\fcharset238 Arial;}}
{\header Zanzibar\par}{\*\generator Cairo}\pard\outlinelevel0 To {\f1 \'a3}\u243\'3fd\u378?\par
\pard We left {\deleted Lima }Ber\-
gen{\super\chftn{\footnote\pard\chftn  Near Oslo.}}{\*\annotation Hull}{\pict\bin3 }}}} for
 {\field{\*\fldinst HYPERLINK "Rome"}{\fldrslt K\'f6ln}}.\par Then Paris.}"""
EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="E/book.opf"/></container>',
    "E/book.opf": """<package><metadata><dc:title>A Tour</dc:title><dc:language>en</dc:language>
    <dc:creator>Ann Lee</dc:creator><dc:creator opf:role="ill">Bo</dc:creator>
    <dc:date>1850-02-01T00:00:00Z</dc:date></metadata><manifest>
    <item id="a" href="a.xhtml"/><item id="z" href="z%201.xhtml"/>
    <item id="n" href="nav.xhtml" properties="nav"/></manifest>
    <spine><itemref idref="n"/><itemref idref="z"/><itemref idref="a"/></spine></package>""",
    "E/nav.xhtml": '<html><nav><a href="a.xhtml#top">Homeward</a></nav></html>',
    "E/z 1.xhtml": """<html><head><title/></head><body><h1>To Łódź</h1><p>We left
    <span epub:type="pagebreak" title="7"/>Bergen<a epub:type="noteref">1</a> for Köln.</p>
    <aside epub:type="footnote">Near Oslo.</aside></body></html>""",
    "E/a.xhtml": "<html><body><p>Then Paris.</p></body></html>",
}


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


FILES = {"a.docx": zipped(DOCX), "a.odt": zipped(ODT), "a.rtf": RTF.encode(), "a.DOC": RTF.encode()}


@pytest.mark.parametrize("name", FILES)
def test_notes_are_kept_and_headers_comments_and_deletions_are_not(read, name):
    assert read(name, FILES[name]) == [Document(name, TEXT, chapters=CHAPTERS)]
    assert read("z.zip", zipped({name: FILES[name]}))[0].text == TEXT


def test_an_epub_follows_its_spine(read):
    (book,) = read("a.epub", zipped(EPUB))
    assert (book.text, book.title, book.lang) == (TEXT, "A Tour", "en")
    assert book.metadata == {"author": "Ann Lee", "date": "1850-02-01"}
    assert book.chapters == (*CHAPTERS, (TEXT.index("Then"), "Homeward"))
    assert book.pages == ((TEXT.index("Bergen"), "7"),)


def test_chapters_follow_the_text_when_gutenbergs_header_is_cut(read):
    content = """<p>*** START OF THE PROJECT GUTENBERG EBOOK A TOUR ***<p>Preface<h2>Bath</h2>
        <p>Rain.<p>*** END OF THE PROJECT GUTENBERG EBOOK A TOUR ***<h2>Licence</h2>"""
    (book,) = read("a.html", content)
    assert (book.text, book.chapters) == ("Preface\n\nBath\n\nRain.\n", ((9, "Bath"),))


LOCK = '<encryption><CipherReference URI="E/a.xhtml"/></encryption>'
REFUSED = {
    "old.doc": (b"\xd0\xcf\x11\xe0", "save it as DOCX"),
    "locked.docx": (b"\xd0\xcf\x11\xe0", "encrypted"),
    "locked.odt": (zipped({"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "encrypted"),
    "locked.epub": (zipped(EPUB | {"META-INF/encryption.xml": LOCK}), "DRM"),
    "cut.docx": (FILES["a.docx"][:300], "damaged"),
    "cut.rtf": (RTF[:200], "cut short"),
    "deep.rtf": ("{\\rtf1" + "{" * 300, "limit of 256"),
    "large.docx": (zipped({"word/document.xml": " " * 2_000_000}), "limit of 1 MB"),
    "sum.epub": (zipped(EPUB | dict.fromkeys(("E/a.xhtml", "E/z 1.xhtml"), "a" * 600_000)), "1 MB"),
    "empty.docx": (zipped({"word/document.xml": "<document/>"}), "no text"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_a_reject_that_says_why(read, name):
    content, message = REFUSED[name]
    (reject,) = read(name, content, max_document_mb=1)
    assert message in reject.reason
    assert not reject.skipped


@pytest.mark.parametrize("name", ["a.rtf", "a.docx", "a.odt", "a.epub"])
def test_any_damage_gives_documents_or_a_message(survives_mutation, name):
    parts = {"a.docx": DOCX, "a.odt": ODT, "a.epub": EPUB}.get(name)
    if parts:
        for part in list(parts)[:2]:
            survives_mutation(name, parts[part], lambda text, p=part: zipped(parts | {p: text}))
    else:
        survives_mutation(name, RTF)
