"""Pages of lines, as the readers of printed matter give them."""

from typing import NamedTuple


class Block(NamedTuple):
    """A paragraph, or the part of one that is in one column. `ids` name it and what is in it."""

    lines: list[str]
    is_note: bool = False
    ids: frozenset[str] = frozenset()


class Page(NamedTuple):
    label: str | None
    blocks: list[Block]
