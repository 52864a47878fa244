"""Grounded word vectors, whose dimensions are regions, and the words that are alike by them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.errors import InputError
from toposcope.core.ragged import owners_of
from toposcope.query.database import Database, Row, Source
from toposcope.query.locating import context_weights, read_uses
from toposcope.query.lookup import look_up
from toposcope.words.distributions import Regions

if TYPE_CHECKING:
    from scipy import sparse

Measure = Literal["nearby", "cosine", "jaccard"]
MEASURES = ("nearby", "cosine", "jaccard")

_NEARBY_CELLS = 0.8
_TOKENS_PER_PASSAGE_NEEDED = 300_000
_MOST_PASSAGES_NEEDED = 8


@dataclass(frozen=True)
class Vectors:
    """Row i of `matrix` is the vector of `words[i]`, of length 1. Column j is `regions[j]`."""

    words: list[str]
    regions: list[Row]
    matrix: sparse.csr_array

    def save(self, file: str | Path) -> None:
        """Write word2vec's binary format if the name ends in `.bin`, and else its text format."""
        path, matrix = Path(file).expanduser(), self.matrix
        try:
            with path.open("wb") as out:
                out.write(b"%d %d\n" % matrix.shape)
                for at, word in enumerate(self.words):
                    own = slice(matrix.indptr[at], matrix.indptr[at + 1])
                    out.write(word.replace(" ", "_").encode() + b" ")
                    write = _binary if path.suffix.lower() == ".bin" else _text
                    out.write(write(matrix.indices[own], matrix.data[own], matrix.shape[1]) + b"\n")
        except OSError as error:
            raise InputError(f"cannot write to {file}: {error.strerror}") from error


def _binary(columns: Indices, values: Floats, size: int) -> bytes:
    return np.bincount(columns, values, size).astype("<f4").tobytes()


def _text(columns: Indices, values: Floats, size: int) -> bytes:
    written = [b"0"] * size
    for column, value in zip(columns.tolist(), values.tolist(), strict=True):
        written[column] = b"%.4g" % value
    return b" ".join(written)


def ground(uses: sparse.csr_array, regions: Regions) -> sparse.csr_array:
    """Vectors of length 1: the root of each word's uses in a region beyond those expected there."""
    matrix = uses.copy()
    expected = uses.sum(axis=1)[owners_of(uses.indptr)] * regions.share[uses.indices]
    matrix.data = np.sqrt(np.maximum(uses.data - expected, 0)).astype(np.float32)
    matrix.eliminate_zeros()
    return _scaled(matrix, 2)


def _scaled(matrix: sparse.csr_array, power: int) -> sparse.csr_array:
    """Each row divided by its norm of the given power."""
    scaled, norms = matrix.copy(), matrix.power(power).sum(axis=1) ** (1 / power)
    scaled.data /= np.repeat(norms, np.diff(matrix.indptr))
    return scaled


def similarities(
    matrix: sparse.csr_array, vector: sparse.csr_array, measure: Measure, regions: Regions
) -> Floats:
    """How like the one row of `vector` each row of `matrix` is, from 0 to 1."""
    if measure == "jaccard":
        shares, own = _scaled(matrix, 1), _scaled(vector, 1).toarray()[0]
        shares.data = np.minimum(shares.data, own[shares.indices])
        shared = shares.sum(axis=1)
        return shared / (2 - shared)
    if measure == "nearby":
        closeness = regions.closeness(_NEARBY_CELLS)
        matrix, vector = _scaled(matrix @ closeness, 2), _scaled(vector @ closeness, 2)
    return np.minimum(matrix @ vector.toarray()[0], 1)


def _frequent(db: Database, min_passages: int | None) -> tuple[list[str], sparse.csr_array]:
    if min_passages is None:
        needed = 1 + int(db.regions.tokens.sum() // _TOKENS_PER_PASSAGE_NEEDED)
        min_passages = min(needed, _MOST_PASSAGES_NEEDED)
    words, _, uses = read_uses(db, "passages >= $least", least=min_passages)
    return words, ground(uses, db.regions)


def vectors(run: Source, *, min_passages: int | None = None) -> Vectors:
    """Word vectors whose dimensions are regions.

    A word's value in a region is the root of its uses there beyond those that the region's size
    would give it. Each vector has length 1.

    Parameters
    ----------
    run : Run, str or Path
        A published run, or its folder.
    min_passages : int, optional
        Rarer words are left out. The default is 1 to 8, by the corpus's size.

    Returns
    -------
    Vectors
        Its `save` writes word2vec's formats.

    Examples
    --------
    >>> "fjord" in vectors("out/demo").words
    True
    """
    db = Database(run)
    words, matrix = _frequent(db, min_passages)
    return Vectors(words, [db.described[cell] for cell in db.regions.cells], matrix)


def similar(
    run: Source,
    text: str,
    *,
    measure: Measure = "nearby",
    context: str = "",
    top: int = 15,
    min_passages: int | None = None,
) -> list[Row]:
    """The words that are used in the same regions as a word or phrase.

    Parameters
    ----------
    run : Run, str or Path
        A published run, or its folder.
    text : str
        A word or phrase.
    measure : {"nearby", "cosine", "jaccard"}
        How the `vectors` are compared. "nearby" is the cosine after each is spread over its
        neighbouring regions.
    context : str
        Words that choose among the regions of `text`.
    top : int
        The most words to return.
    min_passages : int, optional
        As for `vectors`.

    Returns
    -------
    list of dict
        Each has `word`, `similarity` (0 to 1), `count` and the word's main region.

    Examples
    --------
    >>> len(similar("out/demo", "fjord", top=3))
    3
    """
    from scipy import sparse

    if measure not in MEASURES:
        raise InputError(f"the measure must be one of {', '.join(MEASURES)}, not {measure!r}")
    db = Database(run)
    usage = look_up(db, text)
    tokens = usage.tokens * (context_weights(db, context, usage.word) if context else 1)
    vector = ground(sparse.csr_array(tokens[None]), db.regions)
    if not vector.nnz:
        raise InputError(f"{usage.word!r} belongs to no region more than to another")
    words, matrix = _frequent(db, min_passages)
    scores = similarities(matrix, vector, measure, db.regions)
    best = [at for at in np.argsort(-scores, kind="stable")[: top + 1] if scores[at] > 0]
    found = {words[at]: float(scores[at]) for at in best if words[at] != usage.word}
    listed = db.rows("SELECT word, count, cell FROM words WHERE word IN $words", words=found)
    known = {row["word"]: row for row in listed}
    return [
        {"word": word, "similarity": score, "count": known[word]["count"]}
        | db.described[known[word]["cell"]]
        for word, score in list(found.items())[:top]
    ]
