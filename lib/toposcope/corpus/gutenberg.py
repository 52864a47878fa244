"""Project Gutenberg's header, credits and licence, none of which is part of the book."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

_LINES = re.IGNORECASE | re.MULTILINE
_HEADER_END = re.compile(
    r"^ ?\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|.*)"
    r"|^[ *]{0,6}END[ *]{0,3}THE SMALL PRINT.*",
    _LINES,
)
_HEADER_WORDS = re.compile("START OF TH|SMALL PRINT")
_FIRST_LINE = re.compile(r"^\W{0,9}(?:The )?Project Gutenberg(?:.s)? E-?(?:text|book)\b", _LINES)
_FOOTER_START = re.compile(
    r"[ *]{0,6}(?:(?:END OF|Ende dieses|Fim do) (?:TH(?:E|IS) )?|The )"
    r"PROJE[CK]T\s+GUTENBERG(?:(?<!The PROJECT GUTENBERG)| E-?(?:text|book)\b)",
    re.IGNORECASE,
)
_BANNER = re.compile(
    r"Project Gutenberg(?:['’]s)?(?: E-?(?:text|book))?(?: of|,)? (.{1,300}?)"
    r"(?:,? by (.{1,200}?))?[ *]{0,20}$",
    _LINES,
)
# Before headers had fields, the title and the author stood alone between empty lines.
_TITLE_BLOCK = re.compile(r"\n\n(?!.*Gutenberg)(\w.{0,200})\n\n?by (.{1,200})\n\n")
_CREDIT = re.compile(
    r"\W{0,9}(?:(?:This \w+ (?:was )?)?(?:produced|prepared|transcribed|scanned) (?:by|from|and))",
    re.IGNORECASE,
)
_ABOUT_THE_FILE = re.compile(
    r"Project\s+Gutenberg|gutenberg[@/.]\w|\b(?<!-)e-?(?:text|book)s?\b|Distributed\s+Proofread",
    re.IGNORECASE,
)
_HEADER_CHARACTERS = 40_000
_MARGIN = 5_000  # The volunteers' remarks are looked for so far from each end of the book.
_LONGEST_REMARK = 1_500
_FULL_LINE = 60  # A title's line of this length goes on in the next.


@dataclass(frozen=True)
class Book:
    text: str
    title: str | None = None
    lang: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)


def split_books(text: str) -> list[Book]:
    """Each book in a file, and what its header says of it. Any other text is one book, as it is."""
    cuts = [0, *_later_books(text), len(text)]
    books = (_book(text[start:end]) for start, end in pairwise(cuts))
    return [book for book in books if book.text and not book.text.isspace()]


def _later_books(text: str) -> Iterator[int]:
    """Where the header of each book but the first begins."""
    lines = (
        text.rfind("\n", max(found.start() - 20, 0), found.start()) + 1
        for found in _HEADER_WORDS.finditer(text)
    )
    marks = [mark for line in dict.fromkeys(lines) if (mark := _HEADER_END.match(text, line))]
    for last, mark in pairwise(marks):
        between = text[last.end() : mark.start()]
        footer = _footer(between, 0)
        titles = {m[0].upper().replace("THIS", "THE") for m in (last, mark) if "START" in m[0]}
        # The small print may also close a book.
        opens = "START" in mark[0] or len(text) - mark.end() > _MARGIN
        if opens and (footer < len(between) or len(titles) > 1):
            header = _FIRST_LINE.search(between, footer if footer < len(between) else 0)
            yield last.end() + (header.start() if header else footer)


def _book(text: str) -> Book:
    if "gutenberg" not in text[:_HEADER_CHARACTERS].lower():
        return Book(text)
    ends = list(_HEADER_END.finditer(text, 0, _HEADER_CHARACTERS))
    if not ends:
        return Book(text)
    footer = _footer(text, ends[0].end())
    # A short old file has its small print after the book.
    header_end = [end for end in ends if end.start() < footer][-1]
    header = text[: header_end.start()]
    return _described(_without_remarks(text[header_end.end() : footer]), header)


def _footer(text: str, start: int) -> int:
    for found in re.compile("G(?:utenberg|UTENBERG)").finditer(text, start):
        line = text.rfind("\n", max(found.start() - 60, start), found.start() - 1) + 1
        footer = line and _FOOTER_START.match(text, line)
        # Some files repeat their banner before the book, and some use it for a footer.
        if footer and (not footer[0].lstrip(" *").startswith("The") or line > len(text) // 2):
            return line
    return len(text)


def _without_remarks(book: str) -> str:
    paragraphs, kept, at = re.split(r"(?<=\n\n)(?!\n)", book.lstrip("\n")), [], 0
    for number, paragraph in enumerate(paragraphs):
        near_end = at < _MARGIN or at > len(book) - _MARGIN
        is_remark = (near_end and len(paragraph) < _LONGEST_REMARK) and (
            _ABOUT_THE_FILE.search(paragraph) or (number < 2 and _CREDIT.match(paragraph))
        )
        if not is_remark:
            kept.append(paragraph)
        at += len(paragraph)
    return "".join(kept).strip("\n") + "\n"


def _described(text: str, header: str) -> Book:
    banner = _TITLE_BLOCK.search(header) or _BANNER.search(header)
    title, *rest = _field(header, "Title") or [banner[1] if banner else ""]
    while rest and len(title.rpartition("\n")[2]) >= _FULL_LINE:
        title += "\n" + rest.pop(0)
    author = "; ".join(_field(header, "Authors?")) or (banner and banner[2])
    metadata = {"author": author, "subtitle": " ".join(rest)}
    languages = _field(header, "Language")
    return Book(
        text,
        title.replace("\n", " ") or None,
        languages[0] if languages and languages[0].isalpha() else None,
        {name: value.strip() for name, value in metadata.items() if value},
    )


def _field(header: str, label: str) -> list[str]:
    """The lines of one of the header's entries."""
    found = re.search(rf"^{label} ?: *(\S.*(?:\n[ \t]+\S.*)*)", header, re.MULTILINE)
    return [line.strip() for line in found[1].split("\n")] if found else []
