"""Files called `.doc`, many of which are RTF or DOCX inside, as those of news databases are."""

from toposcope.core.errors import InputError
from toposcope.corpus.office import rtf
from toposcope.corpus.office.docx import read_docx
from toposcope.corpus.source import Items, Source


def read_doc(source: Source) -> Items:
    if not source.head(8).startswith((rtf.MARK, b"PK")):
        raise InputError("it is in Word's old format; save it as DOCX")
    return read_docx(source) if source.head(2) == b"PK" else rtf.read_rtf(source)
