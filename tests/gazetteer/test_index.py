import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from toposcope.core.errors import InputError
from toposcope.gazetteer.entries import NAMED_ENTRY, Match, named_entries
from toposcope.gazetteer.files import gazetteer_files
from toposcope.gazetteer.index import open_index, write_index
from toposcope.gazetteer.sounds import sound_codes

ORDER = [("place_id", "ascending"), ("key", "ascending")]


def test_an_index_gives_back_what_a_scan_would(tmp_path):
    """Some sounds have more rows than a row group holds, and the points span the globe."""
    random, size = np.random.default_rng(0), 20_000
    names = pa.array("".join(letters) for letters in random.choice(list("Kaeo"), (size, 3)))
    places = pa.table(
        {
            "place_id": np.arange(1, size + 1) * random.choice([1, -(2**30)], size),
            "name": names,
            "lat": random.uniform(-90, 90, size).round(5),
            "lon": random.uniform(-180, 180, size).round(5),
            "country": random.choice(["NA", ""], size),
        }
    )
    primary = named_entries(places, np.arange(size), names, Match.PRIMARY)
    aliases = named_entries(places, np.arange(2), pa.array(["Зорб", "Zorb"]), Match.ALIAS)
    repeated = named_entries(places, np.arange(1), names[:1], Match.ALIAS)
    assert write_index([primary, aliases, repeated], tmp_path / "index") == size + 2

    index, rows = open_index(tmp_path / "index"), pa.concat_tables([primary, aliases])
    sounds = sound_codes(rows["key"].combine_chunks())
    for sound in np.unique(sounds):
        found = pa.concat_tables(index.sounding_like(np.array([sound])))
        expected = rows.filter(sounds == sound).sort_by(ORDER)
        assert found.select(NAMED_ENTRY.names).cast(NAMED_ENTRY).sort_by(ORDER) == expected
    assert not list(index.sounding_like(np.array([0, sounds.max() + 1])))
    (found,) = index.places(places["place_id"].to_numpy()[:1])
    assert set(found["name"].to_pylist()) == {names[0].as_py()}


def test_another_parquet_file_is_refused(tmp_path):
    pq.write_table(pa.table({"name": ["Zorb"]}), tmp_path / "places.parquet")
    with pytest.raises(InputError, match="is no index"):
        gazetteer_files([str(tmp_path)])
