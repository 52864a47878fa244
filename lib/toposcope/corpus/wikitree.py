"""Wikitext as a light tree of mwparserfromhell's tokens.

Its own tree takes ten times as long to build as the tokens, so it is built only for the few
templates that are read closely.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mwparserfromhell.nodes import Template
from mwparserfromhell.parser import CTokenizer  # type: ignore[attr-defined]
from mwparserfromhell.parser import tokens as signs
from mwparserfromhell.parser.builder import Builder
from mwparserfromhell.parser.tokenizer import Tokenizer

_OPENING = frozenset(
    getattr(signs, name)
    for name in """TemplateOpen ArgumentOpen WikilinkOpen ExternalLinkOpen HTMLEntityStart
        HeadingStart CommentStart TagOpenOpen""".split()
)
_CLOSING = frozenset(
    getattr(signs, name)
    for name in """TemplateClose ArgumentClose WikilinkClose ExternalLinkClose HTMLEntityEnd
        HeadingEnd CommentEnd TagCloseClose TagCloseSelfclose""".split()
)

Content = list["str | Node"]


@dataclass(slots=True)
class Node:
    """A pair of brackets. `parts[i]` follows `marks[i]`, and the last mark closes the pair."""

    marks: list[Any]
    parts: list[Content]
    start: int
    end: int = 0

    @property
    def lead(self) -> str:
        """The text before any other mark or node."""
        first = self.parts[0]
        return first[0] if first and isinstance(first[0], str) else ""

    def arguments(self) -> dict[str, Content]:
        """A template's arguments, by their names or numbers."""
        found, number = {}, 0
        for at, part in enumerate(self.parts[1:], start=1):
            if type(self.marks[at]) is signs.TemplateParamEquals:
                key = "".join(
                    piece if isinstance(piece, str) else "{" for piece in self.parts[at - 1]
                )
                found[key.strip()] = part
            elif type(self.marks[at + 1]) is not signs.TemplateParamEquals:
                found[str(number := number + 1)] = part
        return found


class Wikitree:
    def __init__(self, markup: str) -> None:
        self._tokens = (CTokenizer or Tokenizer)().tokenize(markup, 0, True)
        self._templates: list[Node] = []
        self.content: Content = []
        opened, part = [Node([], [self.content], 0)], self.content
        for at, token in enumerate(self._tokens):
            kind = type(token)
            if kind is signs.Text:
                part.append(token["text"])
                continue
            if kind in _OPENING:
                opened.append(Node([token], [[]], at))
                part.append(opened[-1])
                if kind is signs.TemplateOpen:
                    self._templates.append(opened[-1])
            else:
                opened[-1].marks.append(token)
                if kind in _CLOSING:
                    opened.pop().end = at + 1
                else:
                    opened[-1].parts.append([])
            part = opened[-1].parts[-1]

    def templates(self, wanted: Callable[[str], object]) -> Iterator[Template]:
        """The templates at any depth whose names are wanted."""
        for node in self._templates:
            if wanted(template_name(node.lead)):
                yield Builder().build(self._tokens[node.start : node.end]).nodes[0]


def template_name(written: object) -> str:
    return " ".join(str(written).replace("_", " ").lower().split())
