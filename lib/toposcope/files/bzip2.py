"""Decompressing a bzip2 file from its middle, so that many tasks can share it.

Its blocks are independent of each other. Each starts with a 48-bit mark, at any bit of a byte.
"""

import bz2
from collections.abc import Iterator
from typing import BinaryIO

from toposcope.core.errors import InputError

_BLOCK, _END = 0x314159265359, 0x177245385090
_CHUNK, _LARGEST_BLOCK = 1 << 20, 4 << 20


def bzip2_blocks(stream: BinaryIO, start: int) -> Iterator[tuple[int, bytes]]:
    """Each block that begins at byte `start` or later: where it begins, and its content."""
    stream.seek(start)
    data, marks, failures = b"", list[tuple[int, int]](), 0
    while chunk := stream.read(_CHUNK):
        data += chunk
        marks = sorted(_marks(data))
        while len(marks) > 1:
            (first, kind), (last, _) = marks[:2]
            content = _decompressed(data, first, last) if kind == _BLOCK else b""
            # Compressed bits look like a mark about once in 30 terabytes: try the next one.
            failures = failures + 1 if content is None else 0
            if failures > 2:
                raise InputError(f"it is damaged after byte {start + first // 8:,}")
            del marks[1 if content is None else 0]
            if content:
                yield start + first // 8, content
        done = marks[0][0] // 8 if marks else max(len(data) - 6, 0)
        data, start = data[done:], start + done
        if len(data) > _LARGEST_BLOCK:
            break
    if marks and marks[0][1] == _BLOCK:
        raise InputError(f"it is cut short or damaged after byte {start:,}")


def _marks(data: bytes) -> Iterator[tuple[int, int]]:
    """The bit at which each mark begins, and the mark."""
    for mark in _BLOCK, _END:
        for shift in range(8):
            whole_bytes = (mark << (8 - shift)).to_bytes(7)[1:6]
            at = 0
            while (at := data.find(whole_bytes, at + 1)) > 0:
                first = 8 * (at - 1) + shift
                if _bits(data, first, first + 48) == mark:
                    yield first, mark


def _bits(data: bytes, first: int, last: int) -> int:
    number = int.from_bytes(data[first // 8 : (last + 7) // 8])
    return (number >> (-last % 8)) & ((1 << (last - first)) - 1)


def _decompressed(data: bytes, first: int, last: int) -> bytes | None:
    """One block, wrapped as a file of its own, whose checksum is then the block's."""
    checksum, length = _bits(data, first + 48, first + 80), last - first + 80
    bits = (_bits(data, first, last) << 80 | _END << 32 | checksum) << (-length % 8)
    try:
        return bz2.decompress(b"BZh9" + bits.to_bytes((length + 7) // 8))
    except OSError, ValueError:
        return None
