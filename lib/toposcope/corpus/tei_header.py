"""What a TEI file says about its source."""

from xml.etree.ElementTree import Element

from toposcope.corpus.markup import words_of

_DATES = ("when", "value", "when-iso", "notbefore", "from")
_SOURCE, _FILE = "teiheader/filedesc/sourcedesc", "teiheader/filedesc/titlestmt"
_SENT = "teiheader/profiledesc/correspdesc/correspaction[@type='sent']"


def describe(work: Element) -> tuple[str | None, str | None, dict[str, str]]:
    """A work's title, language and metadata. They describe the source, not the digital edition."""
    title = _first(
        work,
        f"{_SOURCE}//analytic/title",
        f"{_SOURCE}//monogr/title",
        f"{_SOURCE}/biblfull/titlestmt/title",
        f"{_SOURCE}/bibl/title",
        f"{_SOURCE}//msitem/title",
        f"{_FILE}/title",
    )
    authors = (f"{_SOURCE}/{kind}//author" for kind in ("biblstruct", "biblfull", "bibl", "msdesc"))
    others = f"{_FILE}/author", "teiheader/profiledesc/creation/persname", f"{_SENT}/persname"
    found = (dict.fromkeys(filter(None, map(_name, work.findall(p)))) for p in (*authors, *others))
    author = "; ".join(next(filter(None, found), ()))
    date = _first(
        work,
        f"{_SOURCE}//imprint/date",
        f"{_SOURCE}/biblfull/publicationstmt/date",
        f"{_SOURCE}/bibl//date",
        f"{_SOURCE}//origdate",
        "teiheader/profiledesc/creation/date",
        f"{_SENT}/date",
        "text/front//docdate",
        "text/front//docimprint/date",
    )
    metadata = {name: value for name, value in (("author", author), ("date", date)) if value}
    return title, _language(work), metadata


def author_ids(work: Element) -> set[str]:
    """The ids by which a note's `resp` or `hand` can point at the author, in lower case."""
    people = [person for author in work.iterfind("teiheader//author") for person in author.iter()]
    hands = [h for h in work.iterfind("teiheader//*[@scribe]") if h.get("scribe") == "author"]
    names = (e.get(key, "") for e in people + hands for key in ("id", "ref", "key"))
    return {name.lstrip("#").lower() for listed in names for name in listed.split()}


def _first(work: Element, *paths: str) -> str | None:
    for element in (element for path in paths for element in work.iterfind(path)):
        if value := next(filter(None, map(element.get, _DATES)), words_of(element)):
            return value
    return None


def _name(person: Element) -> str:
    parts = [words_of(part) for tag in ("forename", "surname") for part in person.iter(tag)]
    return " ".join(parts) or words_of(person)


def _language(work: Element) -> str | None:
    """The text's own language, or else the one that the header says is used most."""

    def usage(language: Element) -> int:
        return int(share) if (share := language.get("usage", "")).isdecimal() else 0

    used = sorted(work.iterfind("teiheader//langusage/language"), key=usage, reverse=True)
    stated = [element.get("lang") for element in work.findall("text") + work.findall("text/body")]
    stated += [language.get("ident") or language.get("id") for language in used]
    return next(filter(None, stated), work.get("lang"))
