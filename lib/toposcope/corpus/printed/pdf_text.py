"""A PDF's lines and where they stand, from PDFium. This runs in a process of its own."""

import re
from collections.abc import Iterator
from typing import Any

from toposcope.core.errors import InputError
from toposcope.corpus.printed.columns import Line, arrange
from toposcope.corpus.printed.pages import Page

# PDFium ends a line that has a divided word with one of these two, and no line break.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
_CLEANED = dict.fromkeys([*range(9), *range(14, 28), 0xFFFF]) | {2: "-", 0xFFFE: "-"}
_SPACE = re.compile(r"(?<=\S)\s+(?=\S)")
_NOTE_NUMBER = re.compile(r"(?<=[^\s\d])\d{1,3}\b")
_GUTTER = 0.7  # In line heights: a wider gap may part two columns.


def pdf_pages(data: bytes, longest: int) -> tuple[dict[str, str], list[Page]]:
    """The properties and the pages, which may hold `longest` characters in all."""
    import pypdfium2 as pdfium

    try:
        with pdfium.PdfDocument(data) as pdf:
            pages, characters = [], 0
            for number in range(len(pdf)):
                page = pdf[number]
                text = _PageText(page.get_textpage(), page.get_rotation(), pdfium.raw)
                if (characters := characters + len(text.text)) > longest:
                    raise InputError(f"its text is longer than the limit of {longest:,} characters")
                label = pdf.get_page_label(number) or str(number + 1)
                pages.append(Page(label, arrange(list(text.lines()))))
                page.close()
            return pdf.get_metadata_dict(), pages
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("it is encrypted; save a copy with no password") from None
        raise InputError(f"it is damaged, or is no PDF: {error}") from None


class _PageText:
    def __init__(self, page: Any, rotation: int, raw: Any) -> None:
        self._page, self._quarters, self._raw, self._rect = (
            page,
            rotation // 90,
            raw,
            raw.FS_RECTF(),
        )
        self.text: str = page.get_text_range(errors="replace")
        if len(self.text) != (count := page.count_chars()):  # Each must be at its own index.
            codes = (raw.FPDFText_GetUnicode(page.raw, at) for at in range(count))
            self.text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)

    def lines(self) -> Iterator[Line]:
        """PDFium joins what is on one baseline, so a line is cut again at each wide gap."""
        for found in _LINE.finditer(self.text):
            start = found.start()
            end = start + len(found[0].rstrip())
            if self._raw.FPDFText_CountRects(self._page.raw, start, end - start) > 1:
                for space in _SPACE.finditer(self.text, start, end):
                    _, right, low, high = self._box(space.start() - 1)
                    if self._box(space.end())[0] - right > _GUTTER * (high - low):
                        yield from self._line(start, space.start())
                        start = space.end()
            yield from self._line(start, end)

    def _line(self, start: int, end: int) -> Iterator[Line]:
        text = self.text[start:end]
        _, _, low, high = self._box(self.text.rfind(" ", start, (start + end) // 2) + 1 or start)
        for at in (start + end) // 2, end - 1:  # The first sign may be a note's raised number.
            other = self._box(at)
            if other[3] - other[2] > high - low:
                low, high = other[2:]

        def unless_raised(number: re.Match[str]) -> str:
            own = self._box(start + number.start())
            is_raised = own[3] - own[2] < 0.85 * (high - low) and own[2] > low + 0.2 * (high - low)
            return "" if is_raised else number[0]

        if text := " ".join(_NOTE_NUMBER.sub(unless_raised, text).translate(_CLEANED).split()):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            yield Line(text, self._box(start)[0], self._box(end - 1)[1], low, max(high - low, 1))

    def _box(self, at: int) -> tuple[float, float, float, float]:
        """A character's left, right, bottom and top, as the page is shown."""
        rect = self._rect
        self._raw.FPDFText_GetLooseCharBox(self._page.raw, at, rect)
        box = rect.left, rect.right, rect.bottom, rect.top
        for _ in range(self._quarters):
            box = box[2], box[3], -box[1], -box[0]
        return box
