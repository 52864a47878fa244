"""Wikitext as the prose that a reader sees: no infoboxes, tables, images, notes or coordinates."""

import html
import re
from collections.abc import Collection, Iterator
from html.entities import html5

from toposcope import languages
from toposcope.core.errors import InputError
from toposcope.corpus.wikitree import LINK, TEMPLATE, Content, Node, parse_brackets, split_at

MAX_CHARACTERS = 4_000_000  # Twice what Wikipedia allows.

# Patterns start with a plain character where they can, to which `re` then skips ahead.
_UNSHOWN = "ref references gallery math chem ce timeline score imagemap source syntaxhighlight"
_UNSHOWN += " graph mapframe maplink hiero templatedata includeonly table"
_TAGS = re.compile(r"<!--|<(/?)([a-zA-Z][a-zA-Z0-9]{0,15})(?:[\s/][^<>]*)?>")
_BREAKING = frozenset("br p div li blockquote dd dt hr poem center".split())
_WEB_LINK = re.compile(
    r"\[(?<!\[\[)(?:https?:|ftp:)?//[^\s\[\]{}]*+([^\[\]\n]*+)\]|h(?<!\wh)ttps?://[^\s|{}\[\]]*"
)
_HEADING = re.compile(r"\n(=[^\n]*=)")
_TABLE_LINE = re.compile(r"\n *+(?:\{\||[|!])[^\n]*")  # Of a table that a template opens or closes.
_TERM = re.compile(r"\n[*#:]*+;[*#:;]*+([^\n:]*):")
_ITEM = re.compile(r"\n(?:[*#:;]+|----+)")
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,32});")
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


def parse_wikitext(markup: str) -> Content:
    """The parse of an article, without its comments, notes and HTML tags."""
    if len(markup) > MAX_CHARACTERS:
        raise InputError(f"it is longer than the limit of {MAX_CHARACTERS:,} characters")
    return parse_brackets(_WEB_LINK.sub(lambda link: link[1] or "", "".join(_outside_tags(markup))))


def plain_text(tree: Content, unshown: Collection[str] = ()) -> str:
    """`unshown` holds a wiki's own names for images and categories, in lower case."""
    text = "".join(_sections(_words(tree, _MEDIA.union(unshown))))
    text = _ITEM.sub("\n\n", _TERM.sub(r"\n\n\1\n\n", _TABLE_LINE.sub("", text)))
    text = _ENTITY.sub(_entity, text)
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text.strip()


def _outside_tags(markup: str) -> Iterator[str]:
    """The markup without its tags, and without the content of those that show no prose."""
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


def _sections(text: str) -> Iterator[str]:
    """The lead and the sections under their titles, without references and the like."""
    lead, *rest = _HEADING.split(text)
    yield lead
    appendix_level = 0
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        title = heading.strip("=").strip()
        level = min(len(heading) - len(strip(heading, "=")) for strip in (str.lstrip, str.rstrip))
        if not appendix_level or level <= appendix_level:
            appendix_level = level if _APPENDIX.fullmatch(title) else 0
        if not appendix_level:
            yield f"\n\n{title}\n\n{body}"


def _entity(found: re.Match[str]) -> str:
    if found[1][0] != "#" and f"{found[1]};" not in html5:
        return found[0]
    return html.unescape(found[0]).replace("\N{NO-BREAK SPACE}", " ")


def _words(content: Content, unshown: frozenset[str]) -> str:
    words = []
    for node in content:
        if isinstance(node, str):
            words.append(node)
        elif node.kind == LINK:
            words.append(_link(node, unshown))
        elif node.kind == TEMPLATE:
            words.append(_template(node, unshown))
    return "".join(words)


def _link(link: Node, unshown: frozenset[str]) -> str:
    prefix, colon, _ = link.lead.lstrip().partition(":")
    if colon and prefix.strip().lower() in unshown:
        return ""
    target, label = split_at(link.content, "|")
    if any(label):
        return _words(label, unshown)
    if colon and _OTHER_LANGUAGE.fullmatch(prefix):
        return ""
    return _words(target, unshown).lstrip(":")


def _template(template: Node, unshown: frozenset[str]) -> str:
    name = template.name
    for pattern, positions in _INLINE:
        if pattern.fullmatch(name):
            arguments = template.arguments()
            return " ".join(
                _words(arguments[at], unshown).strip() for at in positions if at in arguments
            )
    return _SIGNS.get(name, "")
