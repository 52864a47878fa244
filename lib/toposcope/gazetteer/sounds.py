"""Sound codes: a number that most spellings and romanisations of one name share."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from toposcope.core.arrays import Indices
from toposcope.core.compilation import compiled, inlined
from toposcope.gazetteer.embedded import StringBuffers, string_buffers

# Letters that are written for one another. V and w are vowels, as in Couentry and Wargla.
_CLASSES = ("aeiouyvw", "b", "d", "f", "g", "ckqx", "l", "m", "n", "p", "r", "jsz", "t")
_SYMBOLS = {letter: at for at, letters in enumerate(_CLASSES, 1) for letter in letters}
_SILENT, _DIGIT, _OTHER_SCRIPT = 0, 14, 15
_OF_BYTE = np.array([_SYMBOLS.get(chr(byte), _DIGIT * (chr(byte) != "h")) for byte in range(128)])
_VOWEL, _F, _S = (_SYMBOLS[letter] for letter in "afs")
_C, _D, _E, _H, _I, _P, _T, _X, _Y = b"cdehiptxy"
_LENGTH = 15  # Symbols of four bits each.


def sound_codes(keys: pa.Array) -> Indices:
    """The code of each name key. Names that start alike have codes that sort together.

    A code is the name's consonants by class, with a mark for each run of vowels but the last.
    A key in another script has a hash for its code. Indexes on disk are sorted by these codes.

    >>> len(set(sound_codes(pa.array(["cosseir", "quseir", "koseyr"]))))
    1
    """
    return _sound_codes(string_buffers(keys))


@compiled
def _sound_codes(keys: StringBuffers) -> Indices:
    codes = np.zeros(len(keys.bounds) - 1, np.int64)
    for at in range(len(codes)):
        codes[at] = _code(keys.data, keys.bounds[at], keys.bounds[at + 1])
    return codes


@inlined
def _code(data: NDArray[np.uint8], start: int, end: int) -> int:
    code = length = digest = bits = 0
    for at in range(start, end):
        digest, bits = (digest * 61 + data[at]) % 2**55, bits | data[at]
    if bits & 128:
        return _OTHER_SCRIPT << 4 * (_LENGTH - 1) | digest
    for at in range(start, end):
        symbol = _symbol(data, at, end)
        if symbol != _SILENT and symbol != code & 15 and length < _LENGTH:
            code, length = code << 4 | symbol, length + 1
        if data[at] == _X and length < _LENGTH:
            code, length = code << 4 | _S, length + 1
    while length > 1 and (code & 15 == _VOWEL or code & 15 == _F):  # Kieff is Kiev.
        code, length = code >> 4, length - 1
    return code << 4 * (_LENGTH - length)


@inlined
def _symbol(data: NDArray[np.uint8], at: int, end: int) -> int:
    letter = data[at]
    following = data[at + 1] if at + 1 < end else 0
    before_h = at + 2 < end and data[at + 2] == _H
    if letter == _C and following in (_E, _I, _Y, _H):
        return _S
    if letter == _P and following == _H:
        return _F
    if letter in (_T, _D) and (_OF_BYTE[following] == _S or (following == _C and before_h)):
        return _SILENT  # Tchad, Djidda, Tsaritsyn.
    return int(_OF_BYTE[letter])
