"""Word vectors as word2vec, GloVe and fastText write them. A file is read once, as a stream."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

import numpy as np

from toposcope.cities.city import Listed
from toposcope.cities.given import fasttext
from toposcope.cities.given.spellings import Spellings
from toposcope.core.arrays import Floats
from toposcope.core.errors import InputError
from toposcope.files.compression import READ_ERRORS, open_content, zip_members

_CHUNK = 1 << 23
_HEAD = 1 << 18
_COUNTS = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d+)[ \t]+(\d+)[ \t\r]*\n")
_DECIMAL = re.compile(rb"-?\d+\.\d")
_FORMS = "word2vec, GloVe or fastText vectors, or a CSV or Parquet table"


def read_word_file(file: str, listed: Sequence[Listed], average_words: bool) -> list[Listed]:
    spellings = Spellings(listed, average_words)
    try:
        with BufferedReader(_open(Path(file).expanduser()), _HEAD) as stream:
            vector = _scan(stream, spellings)
        # These files list words by frequency, which by Zipf's law goes as 1 / rank.
        return spellings.cities(vector, lambda found: 1 / found.rank)
    except READ_ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the vectors in {file}: {cause}") from error
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _open(path: Path) -> Any:
    members = zip_members(path)
    if len(members) != 1:
        raise InputError(f"it holds {', '.join(members)[:200]}; unpack the one that you want")
    return open_content(path, members[0])


def _scan(stream: BufferedReader, spellings: Spellings) -> Callable[[Any], Floats]:
    """Show every word to `spellings`, and return what turns its handles into vectors."""
    head = stream.peek(_HEAD)
    if head.startswith(fasttext.MAGIC):
        return fasttext.scan(stream, spellings)
    counts = _COUNTS.match(head)
    first = head[counts.end() if counts else 0 :].lstrip().partition(b"\n")[0]
    dimensions = _trailing_numbers(first)
    if counts:
        stream.read(counts.end())
        count, stated = int(counts[1]), int(counts[2])
        if dimensions < stated <= _HEAD and dimensions < 2:
            _require_all(_scan_binary(stream, stated, spellings), count)
            return partial(np.frombuffer, dtype="<f4")
        dimensions = stated
    if dimensions < 2:
        raise InputError(f"it does not begin as {_FORMS} would")
    _require_all(_scan_text(stream, dimensions, spellings), int(counts[1]) if counts else 0)
    return partial(_parse, dimensions)


def _require_all(read: int, stated: int) -> None:
    if read < stated:
        raise InputError(f"it is cut short: it has {read:,} of its {stated:,} words")


def _trailing_numbers(line: bytes) -> int:
    fields = line.split()[1:]
    numbers = [re.fullmatch(rb"[-+.\deE]*\d[-+.\deE]*|-?nan|-?inf", field) for field in fields]
    return next((at for at, number in enumerate(numbers[::-1]) if not number), len(numbers))


def _scan_text(stream: IO[bytes], dimensions: int, spellings: Spellings) -> int:
    count = 0
    for lines in iter(partial(stream.readlines, _CHUNK), []):
        spellings.watch([_word(line, dimensions) for line in lines], lines.__getitem__)
        count += len(lines)
    return count


def _word(line: bytes, dimensions: int) -> str:
    word, *rest = line[:200].split(None, 1) or [b""]
    if rest and not _DECIMAL.match(rest[0]):  # Some files have spaces in their words.
        word = line.rsplit(None, dimensions)[0]
    return word.decode(errors="replace").removeprefix("\ufeff")


def _parse(dimensions: int, line: bytes) -> Floats:
    word, *numbers = line.rsplit(None, dimensions)
    try:
        if len(numbers) == dimensions and not _trailing_numbers(word):
            return np.array(numbers, float)
    except ValueError:
        pass
    start = line[:40].decode(errors="replace")
    raise InputError(f"the line that begins {start!r} does not have {dimensions} numbers")


def _scan_binary(stream: IO[bytes], dimensions: int, spellings: Spellings) -> int:
    count = 0
    for data, starts, words in _binary_chunks(stream, 4 * dimensions):
        spellings.watch(words, partial(_cut, data, starts, 4 * dimensions))
        count += len(words)
    return count


def _cut(data: bytes, starts: list[int], size: int, at: int) -> bytes:
    return data[starts[at] : starts[at] + size]


def _binary_chunks(stream: IO[bytes], size: int) -> Iterator[tuple[bytes, list[int], list[str]]]:
    """Bytes, where each vector starts in them, and its word. A space comes between the two."""
    rest = b""
    while len(rest) < _CHUNK and (chunk := stream.read(_CHUNK)):
        data, at, starts, words = rest + chunk, 0, [], []
        while 0 <= (space := data.find(b" ", at)) < len(data) - size:
            words.append(data[at:space].decode(errors="replace").lstrip("\n"))
            starts.append(space + 1)
            at = space + 1 + size
        rest = data[at:]
        yield data, starts, words
