"""The brackets of wikitext as a tree: templates, links and tables. One pass builds it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from toposcope.files.limits import check_depth

TEMPLATE, LINK, TABLE = "{{", "[[", "{|"
MAX_OPEN = 40

_CLOSERS = {TEMPLATE: "}}", LINK: "]]", TABLE: "|}"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
# Every choice starts with a plain character, to which `re` then skips ahead.
_BRACKETS = re.compile(r"(\{\{|\[\[|\}\}|\]\]|\n[: ]*+\{\||\n *+\|\}(?!\}))")

type Content = list[str | Node]


@dataclass(slots=True)
class Node:
    """A pair of brackets and what is in them. `content` starts with a string."""

    kind: str
    content: Content = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.kind}{source_of(self.content)}{_CLOSERS[self.kind]}"

    @property
    def lead(self) -> str:
        """The text before any bar or inner bracket: a link's target, or a template's name."""
        return str(self.content[0]).partition("|")[0]

    @property
    def name(self) -> str:
        """A template's name in lower case, with single spaces."""
        return " ".join(self.lead.replace("_", " ").lower().split())

    def arguments(self) -> dict[str, Content]:
        """A template's arguments, by their names or numbers."""
        parts: list[Content] = [[]]
        for piece in self.content:
            first, *others = piece.split("|") if isinstance(piece, str) else [piece]
            parts[-1].append(first)
            parts += ([other] for other in others)
        found, number = {}, 0
        for part in parts[1:]:
            key, value = split_at(part, "=")
            if value:
                found[source_of(key).strip()] = value
            else:
                found[str(number := number + 1)] = part
        return found


def parse_brackets(markup: str) -> Content:
    """The tree of a page. A bracket without a partner is dropped, and what follows it is kept.

    >>> [str(piece) for piece in parse_brackets("a [[b|{{c}}]] d")]
    ['\\na ', '[[b|{{c}}]]', ' d']
    """
    pieces = iter(_BRACKETS.split("\n" + markup))
    opened = [top := Node("", [next(pieces)])]
    for bracket, text in zip(pieces, pieces, strict=True):
        sign = bracket[-2:]
        if sign in _CLOSERS:
            if sign == TABLE:
                top.content.append("\n\n" if ":" in bracket else "\n")
            check_depth(len(opened), MAX_OPEN)
            opened.append(top := Node(sign))
        elif top.kind == (kind := _OPENERS[sign]) or any(node.kind == kind for node in opened):
            while opened[-1].kind != kind:
                _abandon(opened)
            closed, top = opened.pop(), opened[-1]
            top.content.append(closed)
            if text[:1] == "}" and closed.lead[:1] == "{":  # A parameter, {{{1}}}.
                text = text[1:]
        elif kind == TABLE:
            top.content.append("\n")
        top.content.append(text)
    while len(opened) > 1:
        _abandon(opened)
    return opened[0].content


def templates(content: Content, wanted: Callable[[str], object]) -> Iterator[Node]:
    """The templates at any depth whose names are wanted, in the order in which they open."""
    for node in content:
        if isinstance(node, Node):
            if node.kind == TEMPLATE and wanted(node.name):
                yield node
            if len(node.content) > 1:
                yield from templates(node.content, wanted)


def split_at(content: Content, sign: str) -> tuple[Content, Content]:
    """What is before and after the first `sign` outside brackets. With none, nothing is after."""
    for at, piece in enumerate(content):
        if isinstance(piece, str) and sign in piece:
            before, _, after = piece.partition(sign)
            return [*content[:at], before], [after, *content[at + 1 :]]
    return content, []


def source_of(content: Content) -> str:
    return "".join(map(str, content))


def _abandon(opened: list[Node]) -> None:
    """Give the content of the innermost bracket, which nothing closes, to the one around it."""
    node = opened.pop()
    # A template can close a table. The mark stays, so that its first line is known as a table's.
    opened[-1].content += [TABLE, *node.content] if node.kind == TABLE else node.content
