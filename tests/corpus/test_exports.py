"""Markdown, news exports, token files, and text files with odd names."""

import datetime

import pytest

from toposcope.corpus.documents import Document, read_batch

MARKDOWN = """---
Title: A Tour
date: 1850-02-01
tags: [sea, ice]
---
Northward
=========
We left [Bergen][b][^1] for **Os**lo, see https://example.org/Cairo. ![Lima](Quito.png) `Rome`

```
Paris = 1
```
<!-- Hull -->
    Verse about [[Troy (city)|Troy]].

[^1]: Near Voss.

[b]: https://example.org/Bergen,_New_Jersey
"""


def test_markdown_gives_its_prose_and_front_matter(read, survives_mutation):
    (page,) = read("a.md", MARKDOWN.replace("\n", "\r\n"))
    assert (
        page.text
        == "Northward\n\nWe left Bergen for Oslo, see .\n\nVerse about Troy.\n\nNear Voss."
    )
    assert page.metadata == {"date": datetime.date(1850, 2, 1), "tags": ["sea", "ice"]}
    assert (page.title, page.chapters) == ("A Tour", ((0, "Northward"),))
    survives_mutation("a.md", MARKDOWN)


@pytest.mark.parametrize(
    ("head", "title", "text"),
    [
        ('+++\ntitle = "Wales"\n+++', "Wales", "Bath"),
        ("---\ntitle: Wales: a tour\n---", "Wales: a tour", "Bath"),
        ("---\nTo York\n\n---", None, "To York\n\nBath"),
    ],
)
def test_front_matter_as_people_type_it(read, head, title, text):
    assert read("a.md", f"{head}\nBath") == [Document("a.md", text, title)]


def test_any_front_matter_can_be_stored_or_is_a_reject(read):
    (page,) = read("a.md", "---\nstops: {1850-02-01: Bath}\n---\nBath")
    assert (
        read_batch([("a.md", page)])["metadata"][0][0]["value"].as_py() == '{"1850-02-01": "Bath"}'
    )
    assert "nested deeper" in read("a.md", "---\na: &a [*a]\n---\nBath")[0].reason


CLASSIC = """
          {n} of 2 DOCUMENTS

          The Post (Leeds)

        May 4, 2011 Wednesday
              Edition 1;
               Scotland

Floods in the north

BYLINE: Ann Lee

LENGTH: 9 words

DATELINE: Cork

Rain fell on {town}.

WARNING: more is due.

LOAD-DATE: May 5, 2011

LANGUAGE: ENGLISH

      Copyright 2011 Leeds Press
"""
MODERN = """
Floods in the north
The Post (Leeds)
May 4, 2011 Wednesday
Copyright 2011 Leeds Press All Rights Reserved
Length:\N{NO-BREAK SPACE}9 words
Byline:\N{NO-BREAK SPACE}Ann Lee
Dateline: Cork
Body
Rain fell on {town}.

WARNING: more is due.
Classification
Language: ENGLISH
Geographic: LONDON, ENGLAND (90%)
Load-Date: May 5, 2011
End of Document
"""


@pytest.mark.parametrize("layout", [CLASSIC, MODERN], ids=["classic", "modern"])
@pytest.mark.parametrize("name", ["a.TXT", "a.rtf"])
def test_nexis_gives_a_document_for_each_article(read, survives_mutation, layout, name):
    content = "Send To: GLASGOW\n" + "".join(
        layout.format(n=n, town=town) for n, town in ((1, "York"), (2, "Hull"))
    )
    if name == "a.rtf":
        content = content.replace("\n\n", "\\par ").replace("\n", "\\line ").replace("\xa0", "\\~")
        content = f"{{\\rtf1 {content}}}"
    metadata = {"date": datetime.date(2011, 5, 4), "paper": "The Post (Leeds)", "dateline": "Cork"}
    metadata |= {"headline": "Floods in the north", "author": "Ann Lee"}
    assert read(name, content) == [
        Document(
            f"{name}#{n}",
            f"Rain fell on {town}.\n\nWARNING: more is due.",
            "Floods in the north",
            "en",
            metadata=metadata,
        )
        for n, town in ((1, "York"), (2, "Hull"))
    ]
    survives_mutation(name, content)


HIPE = """TOKEN\tNE-COARSE-LIT\tNE-COARSE-METO\tMISC
# hipe2022:document_id = one
# hipe2022:date = 1850-02-01
Saint\tB-loc\tO\tNoSpaceAfter
-\tI-loc\tO\tNoSpaceAfter
Gall\tI-loc\tO\t_
#\tO\tO\t_
Paul\tB-pers\tB-loc\t_

# hipe2022:document_id = two
Berne\tB-LOC\tO\t_
"""
CONLL = """-DOCSTART- -X- -X- O

New NNP B-NP I-LOC
York NNP I-NP I-LOC
Boston NNP I-NP B-LOC
, , O O
Paul NNP B-NP I-PER

-DOCSTART- -X- -X- O

Berne NNP B-NP S-GPE
"""


def named(documents):
    return [(d.doc_id, d.text, [d.text[s.start : s.end] for s in d.spans]) for d in documents]


def test_token_files_give_their_place_names_as_spans(read, survives_mutation):
    assert named(read("a.tsv", HIPE)) == [
        ("one", "Saint-Gall # Paul", ["Saint-Gall"]),
        ("two", "Berne", ["Berne"]),
    ]
    assert named(read("a.txt", CONLL)) == [
        ("a.txt#1", "New York Boston, Paul", ["New York", "Boston"]),
        ("a.txt#2", "Berne", ["Berne"]),
    ]
    assert named(read("a.conll", "1\tTo\tO\n2\tBath\tB-LOC\n")) == [
        ("a.conll", "To Bath", ["Bath"])
    ]
    assert "line 2 has no tag" in read("a.conll", "To O\nBath\n")[0].reason
    survives_mutation("a.tsv", HIPE)
    survives_mutation("a.conll", CONLL)


def test_a_dot_in_a_name_makes_no_suffix(read):
    for name in "Vol.II", "vol.iv", "St.Petersburg", "diary.final", "letter.1862":
        assert read(name, "We left Bath.") == [Document(name, "We left Bath.")]
    others = {"a.txt.bak": "We left Bath.", "a.py": "import Bath", "a.qgs": "<a b='c'/>"}
    for name, content in (others | {"a.xyz": "\0\1 ab"}).items():
        assert read(name, content)[0].skipped
