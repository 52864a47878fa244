"""Rich Text Format 1.9: the text with all changes accepted, and each note after its paragraph."""

import re
from dataclasses import dataclass, field, replace

from toposcope.core.errors import InputError
from toposcope.corpus.paragraphs import CHAPTER_LEVELS, Paragraph, join_paragraphs
from toposcope.corpus.source import Items, Source
from toposcope.files.limits import check_depth

MARK = b"{\\rtf"

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:[^\\{}]++|\\'[0-9a-fA-F]{2})++)|\\?(.)", re.DOTALL
)
_ESCAPE = re.compile(rb"\\'(..)|[\r\n]")
_SIGNS = {"line": "\n", "tab": " ", "emspace": " ", "enspace": " ", "emdash": "—", "endash": "–"}
_SIGNS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•"}
_SIGNS |= {"~": "\N{NO-BREAK SPACE}", "_": "-", "\\": "\\", "{": "{", "}": "}"}
_ENDS = frozenset("par sect page column cell nestcell row".split()) | {"\n", "\r"}
# Groups that hold no text. So does any that starts with `\*`, but for the asides.
_UNSEEN = frozenset(
    """* fonttbl colortbl stylesheet info pict header headerl headerr headerf footer footerl footerr
    footerf annotation fldinst listtext pntext xe tc sp shprslt nonshppict nonesttables""".split()
)
_ASIDES = frozenset(("footnote", "shpinst"))
_CHARSETS = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253"}
_CHARSETS |= {162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257"}
_CHARSETS |= {204: "cp1251", 222: "cp874", 238: "cp1250"}


def read_rtf(source: Source) -> Items:
    data = source.read_all()
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(MARK):
        raise InputError("it is not RTF, as its suffix says")
    yield join_paragraphs(source.name, _Parser().parse(data))


@dataclass
class _Story:
    """The main text, a note or a text box."""

    paragraphs: list[Paragraph] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    asides: list[Paragraph] = field(default_factory=list)
    is_heading: bool = False

    def end_paragraph(self) -> list[Paragraph]:
        # A character beyond the first 65,536 is written in two halves.
        text = "".join(self.words).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self.paragraphs += [Paragraph(text, self.is_heading), *self.asides]
        self.words, self.asides = [], []
        return self.paragraphs


@dataclass(slots=True)
class _Group:
    story: _Story
    unseen: bool = False
    hidden_by: frozenset[str] = frozenset()
    is_raised: bool = False
    font: int | None = None
    stand_ins: int = 1  # The characters that follow each `\u` for older programs.


class _Parser:
    def __init__(self) -> None:
        self._groups = [_Group(_Story())]
        self._fonts: dict[int | None, str] = {}
        self._encoding, self._default_font, self._to_skip = "cp1252", 0, 0

    def parse(self, data: bytes) -> list[Paragraph]:
        at = data.index(MARK)
        while token := _TOKEN.match(data, at):
            word, number, text, sign = token.groups()
            at = token.end()
            if word == b"bin":
                at += max(int(number or 0), 0)
            elif text:
                self._text(text)
            elif token[0] == b"{":
                check_depth(len(self._groups))
                self._groups.append(replace(self._groups[-1]))
            elif token[0] == b"}":
                self._close()
                if len(self._groups) == 1:
                    return self._groups[0].story.end_paragraph()
            else:
                self._control((word or sign).decode("latin-1"), int(number) if number else None)
        raise InputError("it is cut short: its braces do not close")

    def _close(self) -> None:
        closed, self._to_skip = self._groups.pop(), 0
        if closed.story is not self._groups[-1].story:
            self._groups[-1].story.asides += closed.story.end_paragraph()

    def _text(self, text: bytes) -> None:
        group = self._groups[-1]
        if not group.unseen:
            data = _ESCAPE.sub(lambda found: bytes.fromhex((found[1] or b"").decode()), text)
            data, self._to_skip = data[self._to_skip :], max(self._to_skip - len(data), 0)
            font = self._default_font if group.font is None else group.font
            if not (group.is_raised and data.isdigit()):  # A note's number, typed by hand.
                self._write(data.decode(self._fonts.get(font, self._encoding), "replace"))

    def _write(self, text: str) -> None:
        if not (group := self._groups[-1]).hidden_by:
            group.story.words.append(text)

    def _control(self, word: str, number: int | None) -> None:
        group = self._groups[-1]
        if word == "f":
            group.font = number
        elif word == "fcharset" and number in _CHARSETS:
            self._fonts[group.font] = _CHARSETS[number]
        elif word in _ASIDES and len(self._groups) > 2:
            outer = self._groups[-2]
            group.story, group.unseen = _Story(), outer.unseen or bool(outer.hidden_by)
            group.is_raised = False
        elif word in _UNSEEN:
            group.unseen = True
        elif not group.unseen:
            self._in_text(word, number, group)

    def _in_text(self, word: str, number: int | None, group: _Group) -> None:
        match word:
            case "u" if number is not None:
                self._write(chr(number % 0x10000))
                self._to_skip = group.stand_ins
            case "uc":
                group.stand_ins = max(number or 0, 0)
            case "deleted" | "v":
                group.hidden_by = (group.hidden_by - {word}).union([word] * (number != 0))
            case "super" | "nosupersub":
                group.is_raised = word == "super"
            case "plain":
                group.hidden_by, group.is_raised, group.font = frozenset(), False, None
            case "pard" | "outlinelevel":
                group.story.is_heading = number is not None and number < CHAPTER_LEVELS
            case "deff":
                self._default_font = number or 0
            case "ansicpg" | "mac":
                self._encoding = "mac_roman" if number in (None, 10000) else f"cp{number or 1252}"
            case _ if word in _SIGNS:
                self._write(_SIGNS[word])
            case _ if word in _ENDS and not group.hidden_by:
                group.story.end_paragraph()
