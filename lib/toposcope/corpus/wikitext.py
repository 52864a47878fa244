"""Wikitext as the prose that a reader sees: no infoboxes, tables, images, notes or coordinates."""

import html
import re
from collections.abc import Collection, Iterator
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from toposcope.corpus.source import check_depth
from toposcope.errors import InputError

MAX_CHARACTERS = 4_000_000  # Twice what Wikipedia allows.
MAX_OPEN = 40  # The parser's time grows steeply with the brackets that are open at once.

_UNSHOWN = "ref references gallery math chem ce timeline score imagemap source syntaxhighlight"
_UNSHOWN += " graph mapframe maplink hiero templatedata includeonly table"
_TAGS = re.compile(r"<!--|<(/?)([a-zA-Z][a-zA-Z0-9]{0,15})(?:[\s/][^<>]*)?>")
_BREAKING = frozenset("br p div li blockquote dd dt hr poem center".split())
_BRACKETS = re.compile(r"\{\{|\[\[|^[: ]*\{\||\}\}|\]\]|^ *\|\}(?!\})", re.MULTILINE)
_OPENERS = {"}}": "{{", "]]": "[[", "|}": "{|"}
_WEB_LINK = re.compile(
    r"(?<!\[)\[(?:https?:|ftp:)?//[^\s\[\]{}]*([^\[\]\n]*)\]|\bhttps?://[^\s|{}\[\]]*"
)
_UNCLOSED_LINK = re.compile(r"\[(?<!\[\[)(?=//|[\w+.-]{1,20}:)")
_MEDIA = frozenset(
    "file image category datei bild kategorie ficheiro arquivo imagem categoria".split()
)
_OTHER_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_APPENDIX = re.compile(
    r"references|notes|footnotes|sources|bibliography|further reading|external links|literatur"
    r"|einzelnachweise|weblinks|quellen|anmerkungen|referências|bibliografia|ligações externas",
    re.IGNORECASE,
)
# Templates that stand for words in a sentence, with the arguments that give those words.
_INLINE = (
    (re.compile(r"nowrap|nobr|small|vanchor|ill|flag|flagcountry|lang-\w+"), [1]),
    (re.compile(r"lang|transl|langx"), [2]),
    (re.compile(r"convert|cvt|converter"), [1, 2]),
)
_SIGNS = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " ", "'": "'"}
_TIDYING = (
    (re.compile(r"''+|__[A-Z_]{3,30}__|\{\{+|\}\}+|\[\[|\]\]"), ""),
    (re.compile(r"[ \t]{2,}|\t"), " "),
    (re.compile(r" ?\([ ,;:]*\)|(?<=\()[ ,;]+"), ""),
    (re.compile(r" \n ?|\n "), "\n"),
    (re.compile(r"\n{3,}"), "\n\n"),
)


def parse_wikitext(markup: str) -> Wikicode:
    """The parse of an article, without its comments, notes and HTML tags."""
    if len(markup) > MAX_CHARACTERS:
        raise InputError(f"it is longer than the limit of {MAX_CHARACTERS:,} characters")
    markup = _WEB_LINK.sub(lambda link: link[1] or "", "".join(_outside_tags(markup)))
    markup = _UNCLOSED_LINK.sub("&#91;", markup.replace("<", "&lt;"))
    return mwparserfromhell.parse("".join(_paired(markup)), skip_style_tags=True)


def plain_text(code: Wikicode, unshown: Collection[str] = ()) -> str:
    """`unshown` holds a wiki's own names for images and categories, in lower case."""
    text = "".join(_words(code, _MEDIA.union(unshown)))
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text.strip()


def template_name(template: nodes.Template) -> str:
    return " ".join(str(template.name).replace("_", " ").lower().split())


def _outside_tags(markup: str) -> Iterator[str]:
    """Notes are half of a good article, and the parser is at its slowest on unclosed tags."""
    at, unshown, unclosed = 0, set(_UNSHOWN.split()), set()
    while tag := _TAGS.search(markup, at):
        yield markup[at : tag.start()]
        name, at = (tag[2] or "").lower(), tag.end()
        if not name:
            at = end + 3 if (end := markup.find("-->", at)) >= 0 else len(markup)
        elif name in _BREAKING:
            yield " "
        elif name in unshown and name not in unclosed and not tag[1] and tag[0][-2] != "/":
            if closing := re.compile(f"</{name} *>", re.IGNORECASE).search(markup, at):
                at = closing.end()
            else:
                unclosed.add(name)
    yield markup[at:]


def _paired(markup: str) -> Iterator[str]:
    """The markup without the opening brackets that nothing closes."""
    opened: list[re.Match[str]] = []
    unpaired = []
    for bracket in _BRACKETS.finditer(markup):
        sign = bracket[0][-2:]
        if sign not in _OPENERS:
            opened.append(bracket)
            check_depth(len(opened), MAX_OPEN)
        elif any(other[0].endswith(_OPENERS[sign]) for other in opened):
            while not (last := opened.pop())[0].endswith(_OPENERS[sign]):
                unpaired.append(last)
    at = 0
    for bracket in sorted(unpaired + opened, key=lambda bracket: bracket.start()):
        if not bracket[0].endswith("{|"):  # A template can close a table.
            yield markup[at : bracket.start()]
            at = bracket.end()
    yield markup[at:]


def _words(code: Any, unshown: frozenset[str]) -> Iterator[str]:
    appendix_level = 0
    for node in code.nodes:
        if isinstance(node, nodes.Heading):
            if appendix_level and node.level > appendix_level:
                continue
            title = "".join(_words(node.title, unshown)).strip()
            appendix_level = node.level if _APPENDIX.fullmatch(title) else 0
            yield "" if appendix_level else f"\n\n{title}\n\n"
        elif appendix_level:
            continue
        elif isinstance(node, nodes.Text):
            yield node.value
        elif isinstance(node, nodes.Wikilink):
            yield from _link(node, unshown)
        elif isinstance(node, nodes.Template):
            yield from _template(node, unshown)
        elif isinstance(node, nodes.HTMLEntity):
            yield html.unescape(str(node)).replace("\N{NO-BREAK SPACE}", " ")
        elif isinstance(node, nodes.Tag) and node.self_closing:  # An item of a list, or a rule.
            yield "\n\n"


def _link(link: nodes.Wikilink, unshown: frozenset[str]) -> Iterator[str]:
    prefix, colon, _ = str(link.title).strip().partition(":")
    if colon and prefix.strip().lower() in unshown:
        return
    if link.text:
        yield from _words(link.text, unshown)
    elif not (colon and _OTHER_LANGUAGE.fullmatch(prefix)):
        yield "".join(_words(link.title, unshown)).lstrip(":")


def _template(template: nodes.Template, unshown: frozenset[str]) -> Iterator[str]:
    name = template_name(template)
    shown = next((positions for pattern, positions in _INLINE if pattern.fullmatch(name)), [])
    arguments = [template.get(str(at)).value for at in shown if template.has(str(at))]
    yield _SIGNS.get(name) or " ".join("".join(_words(a, unshown)).strip() for a in arguments)
