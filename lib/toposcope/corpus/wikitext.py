"""Wikitext as the prose that a reader sees: no infoboxes, tables, images, notes or coordinates."""

import html
import re
from collections.abc import Collection, Iterator

from mwparserfromhell.parser import tokens as signs

from toposcope import languages
from toposcope.core.errors import InputError
from toposcope.corpus.source import check_depth
from toposcope.corpus.wikitree import Content, Node, Wikitree, template_name

MAX_CHARACTERS = 4_000_000  # Twice what Wikipedia allows.
MAX_OPEN = 40  # The parser's time grows steeply with the brackets that are open at once.

# Patterns start with a plain character where they can, to which `re` then skips ahead.
_UNSHOWN = "ref references gallery math chem ce timeline score imagemap source syntaxhighlight"
_UNSHOWN += " graph mapframe maplink hiero templatedata includeonly table"
_TAGS = re.compile(r"<!--|<(/?)([a-zA-Z][a-zA-Z0-9]{0,15})(?:[\s/][^<>]*)?>")
_BREAKING = frozenset("br p div li blockquote dd dt hr poem center".split())
_BRACKETS = re.compile(r"\{\{|\[\[|^[: ]*\{\||\}\}|\]\]|^ *\|\}(?!\})", re.MULTILINE)
_OPENERS = {"}}": "{{", "]]": "[[", "|}": "{|"}
_WEB_LINK = re.compile(
    r"\[(?<!\[\[)(?:https?:|ftp:)?//[^\s\[\]{}]*([^\[\]\n]*)\]|h(?<!\wh)ttps?://[^\s|{}\[\]]*"
)
_UNCLOSED_LINK = re.compile(r"\[(?<!\[\[)(?=//|[\w+.-]{1,20}:)")
_MEDIA = frozenset(languages.words("wikipedia.media"))
_OTHER_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_APPENDIX = re.compile(languages.pattern("wikipedia.appendices"), re.IGNORECASE)
# Templates that stand for words in a sentence, with the arguments that give those words.
_INLINE = (
    (re.compile(r"nowrap|nobr|small|vanchor|ill|flag|flagcountry|lang-\w+"), ["1"]),
    (re.compile(r"lang|transl|langx"), ["2"]),
    (re.compile(r"convert|cvt|converter"), ["1", "2"]),
)
_SIGNS = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " ", "'": "'"}
_TIDYING = (
    (re.compile(r"''+|__[A-Z_]{3,30}__|\{\{+|\}\}+|\[\[|\]\]"), ""),
    (re.compile(r" [ \t]+|\t[ \t]*"), " "),
    (re.compile(r" \([ ,;:]*\)|\([ ,;:]*\)"), ""),
    (re.compile(r"\([ ,;]+"), "("),
    (re.compile(r" \n ?|\n "), "\n"),
    (re.compile(r"\n\n\n+"), "\n\n"),
)


def parse_wikitext(markup: str) -> Wikitree:
    """The parse of an article, without its comments, notes and HTML tags."""
    if len(markup) > MAX_CHARACTERS:
        raise InputError(f"it is longer than the limit of {MAX_CHARACTERS:,} characters")
    markup = _WEB_LINK.sub(lambda link: link[1] or "", "".join(_outside_tags(markup)))
    markup = _UNCLOSED_LINK.sub("&#91;", markup.replace("<", "&lt;"))
    return Wikitree("".join(_paired(markup)))


def plain_text(tree: Wikitree, unshown: Collection[str] = ()) -> str:
    """`unshown` holds a wiki's own names for images and categories, in lower case."""
    text = "".join(_words(tree.content, _MEDIA.union(unshown)))
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text.strip()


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


def _words(content: Content, unshown: frozenset[str]) -> Iterator[str]:
    appendix_level = 0
    for node in content:
        if isinstance(node, str):
            yield "" if appendix_level else node
        elif (kind := type(node.marks[0])) is signs.HeadingStart:
            level = node.marks[0].level
            if not appendix_level or level <= appendix_level:
                title = "".join(_words(node.parts[0], unshown)).strip()
                appendix_level = level if _APPENDIX.fullmatch(title) else 0
                yield "" if appendix_level else f"\n\n{title}\n\n"
        elif appendix_level:
            continue
        elif kind is signs.WikilinkOpen:
            yield from _link(node, unshown)
        elif kind is signs.TemplateOpen:
            yield _template(node, unshown)
        elif kind is signs.HTMLEntityStart:
            # One further mark says that it is a number, and two that this is hexadecimal.
            entity = f"&{'#x'[: len(node.parts) - 1]}{node.parts[-1][0]};"
            yield html.unescape(entity).replace("\N{NO-BREAK SPACE}", " ")
        elif type(node.marks[-1]) is signs.TagCloseSelfclose:  # An item of a list, or a rule.
            yield "\n\n"


def _link(link: Node, unshown: frozenset[str]) -> Iterator[str]:
    prefix, colon, _ = link.lead.lstrip().partition(":")
    if colon and prefix.strip().lower() in unshown:
        return
    if len(link.parts) > 1 and link.parts[1]:
        yield from _words(link.parts[1], unshown)
    elif not (colon and _OTHER_LANGUAGE.fullmatch(prefix)):
        yield "".join(_words(link.parts[0], unshown)).lstrip(":")


def _template(template: Node, unshown: frozenset[str]) -> str:
    name = template_name(template.lead) if len(template.parts[0]) == 1 else ""
    for pattern, positions in _INLINE:
        if pattern.fullmatch(name):
            arguments = template.arguments()
            shown = (arguments[at] for at in positions if at in arguments)
            return " ".join("".join(_words(part, unshown)).strip() for part in shown)
    return _SIGNS.get(name, "")
