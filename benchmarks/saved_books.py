"""A book's paragraphs, saved in each format that holds one text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from html import escape
from itertools import batched

from reportlab.pdfgen.canvas import Canvas

HEAD = "TRAVELS IN PATAGONIA"  # A running head, which must give no mention.
_WIDTH, _LINES = 48, 55


def _zipped(parts: dict[str, str]) -> bytes:
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def _each(layout: str, texts: list[str]) -> str:
    return "".join(layout.format(escape(text)) for text in texts)


def _lines(paragraph: str) -> Iterator[str]:
    """A narrow column's lines. A long word is divided wherever the line ends."""
    line = ""
    for word in paragraph.split():
        room = _WIDTH - len(line)
        if len(word) > room:
            is_divided = room > 3 and len(word) > room + 1 and word[room - 3 : room + 1].isalpha()
            yield from filter(None, [line + word[: room - 1] + "-" if is_divided else line.strip()])
            line, word = "", word[room - 1 :] if is_divided else word
        line += word + " "
    yield line.strip()


def _columns(paragraphs: list[str]) -> Iterator[tuple[str, ...]]:
    """Columns of lines, with an empty one after each paragraph."""
    return batched((x for text in paragraphs for x in (*_lines(text), "")), _LINES, strict=False)


def _scanned(paragraphs: list[str], page: str, block: str, line: str, word: str) -> str:
    pages = []
    for number, column in enumerate(_columns(paragraphs), start=1):
        blocks = [f"{HEAD} {number}", *"\n".join(column).split("\n\n")]
        lines = (filter(None, text.split("\n")) for text in blocks)
        marked = ("".join(line.format(_each(word, x.split())) for x in own) for own in lines)
        pages.append(page.format("".join(map(block.format, marked))))
    return "".join(pages)


def pdf(paragraphs: list[str]) -> bytes:
    """Two columns, drawn row by row across both."""
    canvas = Canvas(stream := io.BytesIO())
    for number, columns in enumerate(batched(_columns(paragraphs), 2, strict=False), start=1):
        canvas.setFont("Times-Roman", 9)
        canvas.drawString(230, 790, HEAD)
        canvas.drawString(290, 60, str(number))
        for row in range(_LINES):
            for x, column in zip((30, 320), columns, strict=False):
                canvas.drawString(x, 750 - 12 * row, "".join(column[row : row + 1]))
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def docx(paragraphs: list[str]) -> bytes:
    body = _each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", paragraphs)
    return _zipped({"word/document.xml": f"<w:document><w:body>{body}</w:body></w:document>"})


def odt(paragraphs: list[str]) -> bytes:
    body = _each("<text:p>{}</text:p>", paragraphs)
    return _zipped({"content.xml": f"<document><office:body>{body}</office:body></document>"})


def rtf(paragraphs: list[str]) -> bytes:
    body = re.sub(r"[\\{}]|[^\0-~]", lambda sign: f"\\u{ord(sign[0])}?", "\n".join(paragraphs))
    return ("{\\rtf1 " + body.replace("\n", "\\par\n") + "}").encode()


def epub(paragraphs: list[str]) -> bytes:
    chapters = enumerate(batched(paragraphs, 40, strict=False))
    parts = {f"{at}.xhtml": _each("<p>{}</p>", list(texts)) for at, texts in chapters}
    items = _each('<item id="{0}" href="{0}"/><itemref idref="{0}"/>', list(parts))
    container = '<container><rootfile full-path="a.opf"/></container>'
    return _zipped(parts | {"META-INF/container.xml": container, "a.opf": f"<p>{items}</p>"})


def alto(paragraphs: list[str]) -> bytes:
    word = '<String HPOS="1" VPOS="1" WIDTH="1" HEIGHT="1" CONTENT="{}"/><SP/>'
    block, line = "<TextBlock>{}</TextBlock>", "<TextLine>{}</TextLine>"
    pages = _scanned(paragraphs, "<Page>{}</Page>", block, line, word)
    return f"<alto><Layout>{pages}</Layout></alto>".encode()


def hocr(paragraphs: list[str]) -> bytes:
    layouts = (
        f"<div class='ocr{name}'>{{}}</div>" for name in ("_page", "_par", "_line", "x_word")
    )
    return f"<html><body>{_scanned(paragraphs, *layouts)}</body></html>".encode()


def page_xml(paragraphs: list[str]) -> bytes:
    line = "<TextLine><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine>"
    pages = _scanned(paragraphs, "<Page>{}</Page>", "<TextRegion>{}</TextRegion>", line, "{} ")
    return f"<PcGts>{pages}</PcGts>".encode()


def markdown(paragraphs: list[str]) -> bytes:
    return re.sub(r"[`<#\[]", r"\\\g<0>", "\n\n".join(paragraphs)).encode()


def nexis(paragraphs: list[str]) -> bytes:
    head = "1 of 9 DOCUMENTS\n\nThe Post\n\nMay 4, 2011\n\nNews\n\nLENGTH: 9 words\n\n"
    articles = map("\n\n".join, batched(paragraphs, 5, strict=False))
    return "".join(f"{head}{text}\n\nLOAD-DATE: May 5, 2011\n\n" for text in articles).encode()


def conll(paragraphs: list[str]) -> bytes:
    return "\n".join("".join(f"{w}\tO\n" for w in text.split()) for text in paragraphs).encode()


WRITERS: dict[str, Callable[[list[str]], bytes]] = {
    "a.pdf": pdf,
    "a.docx": docx,
    "a.odt": odt,
    "a.rtf": rtf,
    "a.epub": epub,
    "alto.xml": alto,
    "a.hocr": hocr,
    "page.xml": page_xml,
    "a.md": markdown,
    "nexis.txt": nexis,
    "a.conll": conll,
}
