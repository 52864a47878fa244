"""The names as the corpus writes them, for the reader who searches for one or corrects one."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.ragged import ranks_within
from toposcope.export.atlas.columns import columns_of, counted_by, percents
from toposcope.export.sample import Sample, on_one_line
from toposcope.export.scanning import columns_in, gather, positions
from toposcope.gazetteer.divisions import division_names
from toposcope.gazetteer.embedded import entries, look_up
from toposcope.gazetteer.entries import ENTRY
from toposcope.gazetteer.keys import name_keys
from toposcope.store.reading import Run

MAX_DOUBTS = 1_000
LARGEST_PLACES = 20_000
NAMESAKES = 12

_EXAMPLES = 3
_CHOICE = ["place_id", "name", "kind", "country", "lat", "lon", "population"]


def named_mentions(sample: Sample) -> tuple[pa.Table, pa.Table]:
    """Every `name` with its `key`, and every mention in reading order, with its row of those."""
    mentions = gather(iter([sample.mentions, sample.placeless]))
    mentions = mentions.sort_by([("doc", "ascending"), ("start_char", "ascending")])
    written = pc.dictionary_encode(mentions["text"].combine_chunks())
    cleaned = on_one_line(written.dictionary)
    names = pc.unique(cleaned)
    mentions = mentions.append_column("name", [pc.index_in(cleaned, names).take(written.indices)])
    mentions = mentions.append_column("percent", [percents(mentions["confidence"])])
    return pa.table({"name": names, "key": name_keys(names)}), mentions.drop_columns("text")


def describe_names(run: Run, sample: Sample, names: pa.Table, mentions: pa.Table) -> dict[str, Any]:
    """The names, how often each is used for each place in each document, and further `spellings`.

    Those are the places' names in the documents that a sample leaves out.
    """
    uses = counted_by(mentions.select(["name", "place", "doc"]))
    spellings: dict[str, Any] = {"place": [], "name": []}
    if sample.drawn < sample.all_documents and columns_in(run, "places", ["names"]):
        rows = run.arrow("places", ["place_id", "names"])
        place = positions(rows["place_id"], sample.places["place_id"])
        owners = place.take(pc.list_parent_indices(rows["names"]))
        pairs = pa.table({"place": owners, "name": pc.list_flatten(rows["names"])})
        spellings = columns_of(pairs.filter(pc.field("place") >= 0))
    return columns_of(names) | {"uses": columns_of(uses), "spellings": spellings}


def describe_choices(names: pa.Table) -> dict[str, Any]:
    """What a correction can choose: the largest `places`, and each key's `namesakes`."""
    keys = pc.unique(names["key"]).sort()
    key, found = look_up(keys)
    best = ranks_within(key, found["population"].to_numpy()) < NAMESAKES
    largest = np.argsort(-entries()["population"].to_numpy(), kind="stable")[:LARGEST_PLACES]
    places = gather(
        rows.select(ENTRY.names) for rows in (entries().take(largest), found.filter(best))
    )
    places = places.take(np.unique(places["place_id"].to_numpy(), return_index=True)[1])
    rows = positions(found["place_id"], places["place_id"])
    namesakes = pa.table({"key": found["key"], "place": rows}).filter(best)
    places = places.select(_CHOICE).append_column("state", division_names(places)["admin1"])
    return {"places": columns_of(places), "namesakes": columns_of(namesakes)}


def describe_doubts(run: Run, names: pa.Table, quoted: pa.Table) -> dict[str, Any]:
    """The first doubtful names that the atlas quotes, each with its least confident mentions."""
    doubts = run.arrow("doubtful_names", ["rank", "name", "mentions", "documents"]).sort_by("rank")
    keys, total = name_keys(doubts["name"].combine_chunks()), len(doubts)
    doubt = positions(names["key"], keys).take(quoted["name"]).to_numpy()
    kept = np.unique(doubt[doubt >= 0])[:MAX_DOUBTS]
    examples = quoted.select(["doc", "start_char", "percent"])
    examples = examples.append_column("doubt", [np.searchsorted(kept, doubt)])
    examples = examples.filter(np.isin(doubt, kept))
    rank = ranks_within(examples["doubt"].to_numpy(), -examples["percent"].to_numpy())
    return {
        "all": total,
        "names": columns_of(doubts.append_column("key", [keys]).drop_columns("rank").take(kept)),
        "examples": columns_of(examples.drop_columns("percent").filter(rank < _EXAMPLES)),
    }
