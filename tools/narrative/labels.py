"""The books, and the labels that the weights for long documents are fitted to.

`names.csv` has the tagged names in random windows of the English travel books, and as many again
that the model was unsure of. `journeys.csv` has the main stops of some of the books.
Both are model-labelled, from the text and from memory, and neither
touches the windows or journeys that accuracy is reported on. A name without a point is no place.
`there` says that the traveller is at it, and `setting_lat` and `setting_lon` where the page is set.
"""

import os
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from toposcope.corpus.documents import DOCUMENT, Document, read_batch
from toposcope.corpus.files import list_files
from toposcope.corpus.formats import read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.resolver.interface import Choices
from toposcope.resolver.shards import Shard
from toposcope.sampler.chains import choices_of
from toposcope.sampler.local import build_shards, embedded_candidates, fit_locally
from toposcope.sampler.settings import ModelSettings
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch

DATA = Path(os.environ.get("TOPOSCOPE_DATA", Path(__file__).parents[3] / "shared" / "data"))
FOLDER = Path(__file__).parent


def read_choices() -> Choices:
    """All the books as one shard, with the evidence of a short run of the sampler."""
    tagged = []
    for file in list_files([str(DATA / "books" / "en")]):
        items = read_stream(file.open, file.name, CorpusSettings())
        batch = read_batch(("", item) for item in items if isinstance(item, Document))
        tagged.append(tag_batch(batch.select(DOCUMENT.names), TaggingSettings()))
    settings = ModelSettings(sweeps=6)
    shards = build_shards(pa.Table.from_batches(tagged), settings)
    (chain,), problem, fitted = fit_locally(shards, embedded_candidates(shards), settings)
    return choices_of(chain, problem, fitted.report)


def labelled_mentions(shard: Shard) -> pd.DataFrame:
    """The labels that a mention overlaps, with its position as `mention`."""
    labels = pd.read_csv(FOLDER / "names.csv", keep_default_na=False, na_values=[""])
    doc = labels["doc_id"].map({name: at for at, name in enumerate(shard.doc_ids.to_pylist())})
    starts, ends = (
        shard.column("doc") * 2**32 + shard.column(s) for s in ("start_char", "end_char")
    )
    mention = np.searchsorted(ends, doc * 2**32 + labels["start_char"], "right")
    overlaps = np.append(starts, np.inf)[mention] < doc * 2**32 + labels["end_char"]
    labels["held_out"] = [zlib.crc32(name.encode()) % 4 == 0 for name in labels["doc_id"]]
    labels = labels.assign(mention=mention)[overlaps].drop_duplicates("mention")
    return labels[~shard.column("demonym")[labels["mention"]]].reset_index(drop=True)
