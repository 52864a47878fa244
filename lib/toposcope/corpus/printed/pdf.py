"""PDF files that have a text layer."""

from dataclasses import replace

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Reject
from toposcope.corpus.paragraphs import stated_title
from toposcope.corpus.printed.flowing import flow
from toposcope.corpus.printed.pdf_text import pdf_pages
from toposcope.corpus.printed.running_heads import without_running_heads
from toposcope.corpus.source import Items, Source
from toposcope.files.isolation import call_isolated

SIZE_ALLOWANCE = 10  # Most of a PDF is images, so it may be so many times the limit for a text.

_SECONDS, _SECONDS_PER_MB = 30, 30
_ADVICE = "give it a text layer with an OCR program, such as OCRmyPDF"


def read_pdf(source: Source) -> Items:
    source.check_length(source.size() // SIZE_ALLOWANCE)
    data = source.stream.read()
    seconds = _SECONDS + _SECONDS_PER_MB * len(data) / 1e6
    about, pages = call_isolated(pdf_pages, data, source.longest, cpu_seconds=seconds)
    if about["Creator"].startswith(("Matplotlib", "toposcope")):  # As our own maps are.
        yield Reject(source.name, "it is a figure", skipped=True)
        return
    pages = without_running_heads(pages)
    empty = sum(not page.blocks for page in pages)
    if empty == len(pages):
        raise InputError(f"it has no text, so it is probably a scan; {_ADVICE}")
    yield replace(flow(source.name, pages), title=stated_title(about["Title"]))
    if empty > max(len(pages) / 2, 2):
        reason = f"{empty:,} of its {len(pages):,} pages have no text; {_ADVICE}"
        yield Reject(f"{source.name}#pages", reason)
