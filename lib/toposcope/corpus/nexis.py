"""Exports of Nexis: one document for each article, without the database's boilerplate."""

import re
from collections.abc import Sequence
from typing import Any

from toposcope.corpus.dates import parse_date
from toposcope.corpus.documents import Document

# The classic layout numbers its articles, and has fields in capitals above and below the text.
_NUMBERED = re.compile(
    r"^[ \t\f\ufeff]*+(?:FOCUS - )?(?:\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|of) \d+)"
    r"[ \t]*$",
    re.MULTILINE,
)
# Nexis Uni and Nexis put `Body` above each text, and this below it.
_END = re.compile(r"^[ \t]*+End of Document[ \t]*$", re.MULTILINE)
_BODY = re.compile(r"^[ \t]*+Body[ \t]*$", re.MULTILINE)
_AFTER_BODY = re.compile(r"^[ \t]*+(?:(?:Classification|Graphic)[ \t]*$|Load-Date:)", re.MULTILINE)
_ABOVE = "byline section length dateline highlight source autor rubrik länge rubrique longueur"
_BELOW = """load-date language publication-type document-type journal-code graphic url subject
    geographic organization person company industry ticker country state city correction-date
    distribution update sprache publikationstyp zeitungs-code grafik date-chargement langue
    type-publication"""
_FIELD = re.compile(rf"({'|'.join((_ABOVE + ' ' + _BELOW).split())}):\s*(.*)", re.I | re.DOTALL)
_KEPT = {"byline": "author", "autor": "author", "section": "section", "rubrik": "section"}
_KEPT |= {"rubrique": "section", "dateline": "dateline"}
_NOTICE = re.compile(r"(?:Copyright|©).{0,400}|All Rights Reserved", re.IGNORECASE)
_DATE = re.compile(r"(?:([^\W\d]{3,10}) (\d\d?),?|(\d\d?)\.? ([^\W\d]{3,10})) (\d{4})\b")
_SURE_FIELDS = "LENGTH Length LOAD-DATE Load-Date LÄNGE LONGUEUR".split()
_HEAD = 200_000  # A list of the articles may come before the first.


def nexis_articles(document: Document) -> list[Document]:
    """The articles in an export, and none for any other text."""
    text = document.text if _is_export(document.text) else ""
    if _BODY.search(text) and _END.search(text):
        parts = [_modern(part) for part in _END.split(text) if part.strip()]
    else:
        parts = [_classic(part) for part in _NUMBERED.split(text)[1:]]
    return [_article(f"{document.doc_id}#{n}", *part) for n, part in enumerate(parts, start=1)]


def parts_articles(line: str) -> bool:
    """Whether a line that comes on page after page is needed to find the articles."""
    return any(mark.match(line) for mark in (_NUMBERED, _END, _BODY, _AFTER_BODY))


def _is_export(text: str) -> bool:
    head = text[:_HEAD]
    return any(f"{name}:" in head for name in _SURE_FIELDS)


type Parts = tuple[str, str, str, list[str], str]  # Headline, paper, date, fields and text.


def _classic(part: str) -> Parts:
    """The paper, the date and the headline come first, and a notice of copyright last."""
    paragraphs = [p for p in re.split(r"\n[ \t]*+\n\s*?(?=[ \t]*\S)", part.strip()) if p.strip()]
    flat = [" ".join(paragraph.split()) for paragraph in paragraphs]
    fields = {at: f[1] for at, p in enumerate(flat) if (f := _FIELD.match(p)) and f[1].isupper()}
    below = (at for at, name in fields.items() if name.lower() in _BELOW.split())
    lengths = (at for at, name in fields.items() if name in ("LENGTH", "LÄNGE", "LONGUEUR"))
    dated = next((at for at, p in enumerate(flat[:4]) if len(p) < 200 and _DATE.search(p)), 0)
    start = next(
        lengths, min(fields, default=dated + 1) if min(fields, default=9) < 5 else dated + 1
    )
    headline = next((p for at, p in enumerate(flat[:start]) if at > dated and at not in fields), "")
    end = next((at for at in below if at > start), len(flat))
    while start < end and start in fields:
        start += 1
    while end > start and _NOTICE.fullmatch(flat[end - 1]):
        end -= 1
    paper, date = (flat[0] if dated else ""), "".join(flat[dated : dated + 1])
    return headline, paper, date, [flat[at] for at in fields], "\n\n".join(paragraphs[start:end])


def _modern(part: str) -> Parts:
    """The headline, the paper and the date come last before the fields and `Body`."""
    above, rest = [*_BODY.split(part, maxsplit=1), ""][:2]
    end = found.start() if (found := _AFTER_BODY.search(rest)) else len(rest)
    lines = [line.strip() for line in above.split("\n") if line.strip()]
    fields = [line for line in (*lines, *rest[end:].split("\n")) if _FIELD.match(line)]
    dates = [
        at for at, line in enumerate(lines) if _DATE.search(line[:40]) and not _FIELD.match(line)
    ]
    dated = max(
        (at for at in dates if not _NOTICE.fullmatch(lines[at])), default=min(2, len(lines))
    )
    headline, paper = ["", "", *lines[:dated]][-2:]
    return headline, paper, "".join(lines[dated : dated + 1]), fields, rest[:end]


def _article(
    doc_id: str, headline: str, paper: str, date: str, fields: Sequence[str], text: str
) -> Document:
    stated = {found[1].lower(): found[2].strip() for found in map(_FIELD.match, fields) if found}
    dated = _DATE.search(date)
    metadata: dict[str, Any] = {
        "date": dated and parse_date(dated[0], day_first=True),
        "paper": paper,
        "headline": headline,
    }
    metadata |= {_KEPT[name]: value for name, value in stated.items() if name in _KEPT}
    named = stated.get("language") or stated.get("sprache") or stated.get("langue") or ""
    return Document(
        doc_id, text.strip(), headline or None, named.partition(";")[0], metadata=metadata
    )
