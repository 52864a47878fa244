import dataclasses

import pyarrow as pa
import pytest

from toposcope.export import sample
from toposcope.export.excerpts import choose_mentions, read_excerpts
from toposcope.export.routes import read_stops


def test_every_place_keeps_a_passage_when_documents_are_sampled(voyages, monkeypatch):
    monkeypatch.setattr(sample, "MAX_DOCUMENTS", 1)
    taken = sample.take_sample(voyages)
    assert (taken.drawn, taken.all_documents) == (1, 3)
    quoted = choose_mentions(taken, 1, 100)
    names = [name for _, name, _ in read_excerpts(voyages, taken.doc_ids, quoted)]
    assert names == taken.places["name"].to_pylist()


def test_the_most_mentioned_place_gives_way_and_its_documents_take_turns(voyages):
    taken = sample.take_sample(voyages)
    quoted = choose_mentions(taken, 10, len(taken.mentions) - 1).to_pandas()
    assert len(quoted) == len(taken.mentions) - 1
    assert quoted[quoted.place == 0].doc.nunique() == 2


@pytest.mark.parametrize("absent", ["", "stops"])
def test_a_route_joins_stays_and_passes_over_countries(voyages, absent):
    tables = [name for name in voyages.tables if name != absent]
    voyages = dataclasses.replace(voyages, manifest=voyages.manifest | {"tables": tables})
    stops = read_stops(voyages, pa.array(["nile.txt"]))
    assert stops["place"].to_pylist() == ["Cairo", "Luxor", "Khartoum"]
    assert stops["passages"].to_pylist() == [2, 1, 1]
