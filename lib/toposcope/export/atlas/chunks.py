"""The atlas's data. Tables go column by column, and refer to each other's rows by number.

`page/types.d.ts` describes each chunk as the page reads it.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.export import palette, words
from toposcope.export.atlas.columns import Chunk, chunks_by_owner, columns_of, first_owners
from toposcope.export.atlas.corrections import describe_corrections
from toposcope.export.atlas.metadata import describe_documents
from toposcope.export.atlas.names import (
    describe_choices,
    describe_doubts,
    describe_names,
    named_mentions,
)
from toposcope.export.atlas.outlines import describe_outlines
from toposcope.export.atlas.places import describe_counts, describe_places
from toposcope.export.atlas.quotations import (
    Quotations,
    choose_quotations,
    passage_regions,
    read_quotations,
)
from toposcope.export.atlas.settings import Extent
from toposcope.export.atlas.vocabulary import read_vocabulary
from toposcope.export.places import country_names
from toposcope.export.routes import read_stops
from toposcope.export.sample import Sample, take_sample
from toposcope.export.scanning import positions
from toposcope.store.reading import Run

MAX_REGIONS = 20_000

_ROWS_IN_A_CHUNK = 10_000


def atlas_chunks(
    run: Run, document: str | None = None, extent: Extent = "passages"
) -> Iterator[Chunk]:
    """Every chunk with its name. The first is all that the first view needs."""
    # Reading and sorting release the interpreter, so the words are made ready on another core.
    with ThreadPoolExecutor(1) as aside:
        vocabulary = aside.submit(read_vocabulary, run)
        sample = take_sample(run, document, every_place=True)
        names, mentions = named_mentions(sample)
        stops = read_stops(run, sample.doc_ids[: sample.drawn])
        quoted = choose_quotations(run, sample.doc_ids, mentions, stops, extent)
        texts = aside.submit(read_quotations, run, sample.doc_ids, quoted)
        documents = describe_documents(run, sample.doc_ids)
        documents["rows"] |= _tallies(quoted, mentions, stops)
        by_place = _by_place(quoted.mentions)
        first_places = first_owners(by_place["place"], _ROWS_IN_A_CHUNK)
        first_documents = first_owners(stops["doc"], _ROWS_IN_A_CHUNK)
        stops = stops.append_column("row", positions(stops["place_id"], sample.places["place_id"]))

        index = _index(run, sample) | {"text": quoted.describe()}
        index["hasDates"] = any(field["type"] in ("year", "date") for field in documents["fields"])
        yield "index", index | {"firstPlaces": first_places, "firstDocuments": first_documents}
        yield "documents", documents
        yield "counts", describe_counts(mentions, sample.drawn)
        yield "names", describe_names(run, sample, names, mentions)
        yield "choices", describe_choices(names)
        yield "doubts", describe_doubts(run, names, quoted.mentions)
        yield "corrections", describe_corrections(run)
        yield "regions", _regions(run)
        yield "settings", passage_regions(run, sample.doc_ids, quoted.passages)
        yield from chunks_by_owner("mentions", by_place, "place", first_places)
        yield from chunks_by_owner("routes", stops.drop_columns("place_id"), "doc", first_documents)
        yield from vocabulary.result().chunks(documents["languages"])
        yield from quoted.chunks(texts.result())


def _index(run: Run, sample: Sample) -> dict[str, Any]:
    return describe_outlines(sample.places.filter(sample.places["is_area"])) | {
        "run": run.run_id,
        "places": describe_places(run, sample),
        "allPlaces": sample.all_places,
        "allRoughPlaces": sample.all_rough_places,
        "cellDegrees": words.grid_of(run).degrees,
        "documents": {"all": sample.all_documents, "drawn": sample.drawn},
        "suggestions": words.suggested_words(run),
        "countries": country_names(),
        "palette": {name: value for name, value in vars(palette).items() if name.isupper()},
    }


def _tallies(quoted: Quotations, mentions: pa.Table, stops: pa.Table) -> dict[str, Any]:
    def per_document(rows: pa.Table) -> Any:
        return np.bincount(rows["doc"].to_numpy(), minlength=len(quoted.lengths))

    return {
        "length": quoted.lengths,
        "passages": quoted.counts,
        "mentions": per_document(mentions.filter(pc.field("place") >= 0)),
        "stops": per_document(stops),
    }


def _by_place(mentions: pa.Table) -> pa.Table:
    named = mentions.filter((pc.field("place") >= 0) & ~pc.field("listed"))
    return named.select(["place", "doc", "start_char", "percent", "demonym"]).sort_by("place")


def _regions(run: Run) -> dict[str, Any]:
    regions, total = words.largest_regions(run, MAX_REGIONS)
    return {"rows": columns_of(regions), "all": total}
