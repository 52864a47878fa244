"""Passages as blocks of arrays on the executors. Each block is a random sample of the corpus."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import RDD
from pyspark.sql import DataFrame
from pyspark.sql import functions as f
from scipy import sparse

from toposcope.cities.trained.text import Text
from toposcope.core.arrays import Hashes, Indices, Mask
from toposcope.spark.arrow import pack

_TOKENS_PER_BLOCK = 1_000_000


@dataclass(frozen=True)
class Block:
    """The tokens that are in the vocabulary, in order. `regions` is passages x cells."""

    number: int
    shape: tuple[int, int]  # Passages and words.
    passage: Indices
    word: Indices
    is_toponym: Mask
    regions: sparse.csr_array | None

    def counts(self, kept: Mask | slice = slice(None)) -> sparse.csr_array:
        """Passages x words."""
        passage, word = self.passage[kept], self.word[kept]
        return sparse.csr_array((np.ones(len(word)), (passage, word)), self.shape)


def make_blocks(
    text: Text, shares: DataFrame | None = None, cells: Indices | None = None
) -> RDD[Block]:
    """The blocks, cached. What is in each depends on the corpus alone."""
    passages = text.passages
    if shares is not None:
        listed = f.collect_list(f.struct("cell", "share")).alias("shares")
        keys = ["doc_id", "start_char"]
        passages = passages.join(shares.groupBy(*keys).agg(listed), keys, "left")
    block = f.pmod(f.xxhash64("doc_id", "start_char"), f.lit(text.tokens // _TOKENS_PER_BLOCK + 1))
    groups = passages.withColumn("block", block).groupBy("block")
    packed = groups.applyInArrow(lambda rows: pa.table({"packed": [pack(rows)]}), "packed binary")
    unpack = partial(_unpack, text.vocabulary, cells)
    return packed.rdd.map(lambda row: unpack(row["packed"])).cache()


def _unpack(vocabulary: Hashes, cells: Indices | None, packed: bytes) -> Block:
    return block_of(pa.ipc.open_stream(packed).read_all(), vocabulary, cells)


def block_of(rows: pa.Table, vocabulary: Hashes, cells: Indices | None) -> Block:
    rows = rows.sort_by([("doc_id", "ascending"), ("start_char", "ascending")]).combine_chunks()
    token, is_toponym = (
        pc.list_flatten(rows[name]).to_numpy() for name in ("tokens", "is_toponym")
    )
    word = np.minimum(np.searchsorted(vocabulary, token), len(vocabulary) - 1).astype(np.int32)
    known = vocabulary[word] == token
    passage = pc.list_parent_indices(rows["tokens"]).to_numpy().astype(np.int32)
    regions = None
    if cells is not None:
        shares, owner = pc.list_flatten(rows["shares"]), pc.list_parent_indices(rows["shares"])
        cell, share = (pc.struct_field(shares, name).to_numpy() for name in ("cell", "share"))
        places = owner.to_numpy(), np.searchsorted(cells, cell)
        regions = sparse.csr_array((share, places), (len(rows), len(cells)))
    number, shape = rows["block"][0].as_py(), (len(rows), len(vocabulary))
    return Block(number, shape, passage[known], word[known], is_toponym[known], regions)
