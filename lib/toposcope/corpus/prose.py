"""Setting marked-up text as plain paragraphs, while keeping track of places in it."""

import re
from dataclasses import dataclass

SPACE, LINE, PARAGRAPH = 1, 2, 3

_GAPS = ("", " ", "\n", "\n\n")
_WHITE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
HYPHENS = ("-", "\N{SOFT HYPHEN}", "\N{HYPHEN}", "¬", "⸗")
CONJUNCTION = re.compile(r"(and|or|und|oder|e|ou)\b")  # As in "Ost- und Westpreußen".
_OPENING = "([{¿¡“‘„«‹-‐/"
_CLOSING = ".,;:!?…)]}”’'»›-‐/%"


@dataclass
class Anchor:
    """Where the next word starts. It is known once that word has been written."""

    offset: int | None = None


class Prose:
    """A text under construction. Of the gaps asked for between two words, the widest is set."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._waiting: list[Anchor] = []
        self._length = self._gap = self._sealed = 0
        self._at_line_end = self._in_word = self._is_apart = self._is_joined = False

    def __str__(self) -> str:
        return "".join(self._parts)

    def write(self, text: str | None) -> None:
        if not text:
            return
        text = _WHITE.sub(" ", text)
        if text[0] == " ":
            self.gap(SPACE)
        if words := text.strip(" "):
            self._add(self._joint(words))
            for anchor in self._waiting:
                anchor.offset = self._length
            self._waiting.clear()
            self._add(words)
            self._gap, self._at_line_end, self._in_word = SPACE * (text[-1] == " "), False, False
            self._is_apart = self._is_joined = False

    def gap(self, width: int) -> None:
        self._gap = max(self._gap, width)

    def separate(self) -> None:
        """Set a space, unless there is punctuation on either side that takes none."""
        self._is_apart = True

    def join(self) -> None:
        """Set no space before the next word, whatever white space the markup has."""
        self._is_joined = True

    def end_line(self, width: int, in_word: bool = False) -> None:
        """A printed line or page ends, at which a word may be divided."""
        self.gap(width)
        self._at_line_end = True
        self._in_word |= in_word

    def anchor(self) -> Anchor:
        self._waiting.append(Anchor())
        return self._waiting[-1]

    def seal(self) -> int:
        """Where the last word ends. What has been written so far will not change."""
        self._sealed = self._length
        return self._length

    def _add(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._length += len(text)

    def _joint(self, words: str) -> str:
        """What goes before the next words. A divided word is rejoined, without its hyphen."""
        if not self._parts:
            return ""
        if self._is_joined and self._gap <= SPACE:
            self._gap = 0
        elif self._is_apart and _takes_space(self._parts[-1][-1], words):
            self.gap(SPACE)
        if not self._at_line_end or self._gap == PARAGRAPH:
            return _GAPS[self._gap]
        before = "".join(part[-2:] for part in self._parts[-2:])[-2:]
        hyphenated = before.endswith(HYPHENS) and before[0].isalpha()
        if not (self._in_word or (hyphenated and not CONJUNCTION.match(words))):
            return _GAPS[self._gap]
        is_compound = before[0].islower() and not words[0].islower()  # As in "New-York".
        if hyphenated and not is_compound and self._length > self._sealed:
            self._parts[-1] = self._parts[-1][:-1]
            self._length -= 1
        return ""


def _takes_space(before: str, words: str) -> bool:
    if before in HYPHENS and CONJUNCTION.match(words):
        return True
    return before not in _OPENING and words[0] not in _CLOSING
