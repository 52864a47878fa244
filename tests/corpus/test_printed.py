import io
import os
import shutil
import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas

from toposcope.core.errors import InputError
from toposcope.corpus.files import list_files
from toposcope.corpus.printed.flowing import printed_document
from toposcope.corpus.printed.pages import Block, Page
from toposcope.files.isolation import call_isolated

TOWNS = "Bergen Stavanger Lübeck Danzig Riga Reval Abo Umea".split()
SENTENCES = [
    f"On the next day we came to {town}, where the inn was cold and dear." for town in TOWNS
]


def pdf(pages, creator="", **options):
    """Each page is a list of (x, y, text) or (x, y, text, size)."""
    canvas = Canvas(stream := io.BytesIO(), **options)
    canvas.setCreator(creator)
    for page in pages:
        for x, y, text, *size in page:
            canvas.setFont("Helvetica", *(size or [10]))
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def column(lines, x=50):
    return [(x, 700 - 12 * at, line) for at, line in enumerate(lines)]


@pytest.mark.parametrize("order", ["by column", "by row", "right first"])
def test_two_columns_are_read_in_turn(read, order):
    lines = textwrap.wrap(" ".join(SENTENCES), 36)
    left, right = column(lines[:9]), column(lines[9:], 240)
    rows = sorted(left + right, key=lambda line: -line[1])
    drawn = {"by column": left + right, "by row": rows, "right first": right + left}[order]
    (document,) = read("a.pdf", pdf([[*drawn, (150, 740, "A Tour Around The Baltic", 16)]]))
    assert document.text.split() == [
        "A",
        "Tour",
        "Around",
        "The",
        "Baltic",
        *" ".join(SENTENCES).split(),
    ]


def test_a_pdf_loses_its_running_heads_and_keeps_its_words_notes_and_pages(read):
    bodies = [
        [*SENTENCES[:3], "From there it was a long way by sea and by land to Con-"],
        ["stantinople, and from there again a long way to Stratford-", "on-Avon.", *SENTENCES[3:5]],
        SENTENCES[5:],
    ]
    pages = [
        [(50, 760, "TRAVELS IN ZANZIBAR"), (250, 40, f"- {11 + n} -"), *column(body)]
        for n, body in enumerate(bodies)
    ]
    pages[0].append((50, 90, "1 It lies near Oslo.", 7))
    (document,) = read("a.pdf", pdf(pages))
    text = " ".join(document.text.split())
    assert "to Constantinople, and from there again a long way to Stratford-on-Avon." in text
    assert "ZANZIBAR" not in text
    assert "12" not in text
    for word, page in {"Bergen": "1", "Oslo": "1", "Danzig": "2", "Umea": "3"}.items():
        assert [n for at, n in document.pages if at <= document.text.index(word)][-1] == page


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: pdf([[], []]), "OCR"),
        (lambda: pdf([[(50, 40, "Digitized by a library")]] * 3 + [[]] * 4), "4 of its 7 pages"),
        (lambda: pdf([column(SENTENCES)], encrypt="secret"), "save a copy with no password"),
        (lambda: pdf([column(SENTENCES)])[:500], "damaged"),
        (lambda: pdf([[(0, 9 * n, "ab " * 5000, 0.05) for n in range(80)]]), "limit of 1,000,000"),
    ],
)
def test_a_pdf_that_cannot_be_read_says_what_to_do(read, content, message):
    assert message in read("a.pdf", content(), max_document_mb=1)[-1].reason


def test_an_exported_map_is_no_corpus(read):
    assert read("map.pdf", pdf([column(SENTENCES)], creator="Matplotlib v3"))[0].skipped


def test_a_library_that_crashes_or_hangs_costs_one_file():
    with pytest.raises(InputError, match="crashed"):
        call_isolated(os.abort, cpu_seconds=5)
    with pytest.raises(InputError, match="longer than the limit"):
        call_isolated(sum, range(10**12), cpu_seconds=0.1)
    assert call_isolated(sum, [1, 2], cpu_seconds=5) == 3


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["to New-", "York"], "to New-York"),
        (["to LIVER-", "POOL"], "to LIVERPOOL"),
        (["nach Ost-", "und Westpreußen"], "nach Ost- und Westpreußen"),
        (["nach Ham¬", "burg"], "nach Hamburg"),
        (["Hong-kong, or Hong-", "kong"], "Hong-kong, or Hong-kong"),
        (["to Shefﬁeld -", "and back"], "to Sheffield - and back"),
    ],
)
def test_a_hyphen_at_a_lines_end_goes_unless_the_word_has_one(lines, text):
    assert printed_document("a", [Page("1", [Block(lines)])]).text == text


def test_text_that_comes_again_at_the_top_of_pages_is_kept():
    pages = [Page(str(n), [Block([f"Day {n} in Bath."]), Block(SENTENCES)]) for n in (1, 2)]
    assert printed_document("a", pages).text.count("Bath") == 2
    assert printed_document("a", [Page("1", [Block(SENTENCES)])] * 9).text.count("Bergen") == 9


def alto(**blocks):
    def line(text):
        return "".join(f'<String CONTENT="{word}"/><SP/>' for word in text.split())

    body = "".join(
        f'<TextBlock ID="{id_}"><TextLine>{line(text)}</TextLine></TextBlock>'
        for id_, text in blocks.items()
    )
    return f"<alto><Layout><Page><PrintSpace>{body}</PrintSpace></Page></Layout></alto>"


SCANS = {
    "alto.xml": """<alto xmlns="a"><Layout><Page PHYSICAL_IMG_NR="9" PRINTED_IMG_NR="5"><TopMargin>
    <TextBlock><TextLine><String CONTENT="Zanzibar"/></TextLine></TextBlock></TopMargin>
    <PrintSpace><ComposedBlock><TextBlock><TextLine><String CONTENT="From"/><SP/>
    <String CONTENT="Mar" SUBS_TYPE="HypPart1" SUBS_CONTENT="Marseilles"/><HYP CONTENT="-"/>
    </TextLine><TextLine><String CONTENT="seilles" SUBS_TYPE="HypPart2" SUBS_CONTENT="Marseilles"/>
    <String CONTENT="to"/><String CONTENT="Tou"/><HYP/></TextLine>
    <TextLine><String CONTENT="lon."/></TextLine></TextBlock></ComposedBlock></PrintSpace></Page>
    </Layout></alto>""",
    "hocr.html": """<html><body><div class='ocr_page' title='lpageno 5'><p class='ocr_par'>
    <span class='ocr_line'><span class='ocrx_word'>From</span><span class='ocrx_word'>Mar-</span>
    </span><span class='ocr_line'>seilles to Toulon.</span></p>
    <span class='ocr_pageno'>v</span></div></body></html>""",
    "page.xml": """<PcGts><Page><ReadingOrder><OrderedGroup>
    <RegionRefIndexed index="1" regionRef="a"/><RegionRefIndexed index="0" regionRef="b"/>
    </OrderedGroup></ReadingOrder>
    <TextRegion type="header"><TextEquiv><Unicode>Zanzibar</Unicode></TextEquiv></TextRegion>
    <TextRegion type="page-number"><TextEquiv><Unicode>5</Unicode></TextEquiv></TextRegion>
    <TextRegion id="a"><TextLine><TextEquiv index="2"><Unicode>sails</Unicode></TextEquiv>
    <TextEquiv index="1"><Unicode>seilles to Toulon.</Unicode></TextEquiv></TextLine></TextRegion>
    <TextRegion id="b"><TextLine><TextEquiv><Unicode>From Mar¬</Unicode></TextEquiv></TextLine>
    <TextEquiv><Unicode>From Mar¬</Unicode></TextEquiv></TextRegion></Page></PcGts>""",
}


@pytest.mark.parametrize("name", SCANS)
def test_a_scanned_page(read, survives_mutation, name):
    (page,) = read(name, SCANS[name])
    assert (page.text, page.pages) == ("From Marseilles to Toulon.", ((0, "5"),))
    survives_mutation(name, SCANS[name])


METS = """<mets:mets xmlns:mets="m" LABEL="The Mail"><dmdSec><dateIssued>1824-02-17</dateIssued>
</dmdSec><fileSec><file ID="f2"><FLocat xlink:href="file://./alto/2.xml"/></file>
<file ID="f1"><FLocat xlink:href="https://example.org/ocr/1.xml"/></file></fileSec>
<structMap TYPE="PHYSICAL"><div TYPE="page" ORDER="2"><fptr FILEID="f2"/></div>
<div TYPE="page" ORDER="1"><fptr FILEID="f1"/>
<div ID="p1" TYPE="pagearea"><area FILEID="f1" BEGIN="a"/></div></div></structMap>{}</mets:mets>"""
ARTICLES = """<structMap TYPE="LOGICAL"><div TYPE="ISSUE">
<div ID="art1" TYPE="ARTICLE" LABEL="Ships"/>
<div ID="art2" TYPE="ARTICLE"><area FILEID="f1" BEGIN="b"/><area FILEID="f2" BEGIN="a"/></div></div>
</structMap><smLinkGrp><smLocatorLink xlink:href="#art1"/><smLocatorLink xlink:href="#p1"/>
</smLinkGrp>"""
PAGES = {"1.xml": alto(a="At Hull.", b="To Liver-"), "2.xml": alto(a="pool.", b="Tea from Assam.")}


@pytest.fixture
def issue(tmp_path):
    def write(articles=""):
        (tmp_path / "mail" / "alto").mkdir(parents=True, exist_ok=True)
        (tmp_path / "mail" / "mets.xml").write_text(METS.format(articles))
        for name, content in PAGES.items():
            (tmp_path / "mail" / "alto" / name).write_text(content)
        return tmp_path / "mail"

    return write


@pytest.mark.parametrize("archive", ["zip", "gztar"])
def test_mets_joins_its_pages_into_an_issue_or_its_articles(read, issue, tmp_path, archive):
    def documents(articles):
        packed = shutil.make_archive(tmp_path / "a", archive, issue(articles))
        with open(packed, "rb") as file:
            return read(os.path.basename(packed), file.read(), parts=2)

    (whole,) = documents("")
    assert whole.text == "At Hull.\n\nTo Liverpool.\n\nTea from Assam."
    assert whole.pages == ((0, "1"), (18, "2"))
    assert whole.metadata == {"date": "1824-02-17", "publication": "The Mail"}
    assert [(d.doc_id.partition("#")[2], d.title, d.text) for d in documents(ARTICLES)] == [
        ("art1", "Ships", "At Hull."),
        ("art2", None, "To Liverpool."),
        ("", "The Mail", "Tea from Assam."),
    ]


def test_a_mets_file_changes_with_its_pages(issue, survives_mutation):
    folder = issue()
    (before,) = list_files([folder])
    (folder / "alto" / "2.xml").write_text(alto(a="pool"))
    (after,) = list_files([folder])
    assert before.stamp != after.stamp
    pages = {page.name: page.open for page in after.companions}
    survives_mutation(after.name, METS.format(ARTICLES), companions=pages)
