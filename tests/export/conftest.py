import datetime
from itertools import groupby, pairwise

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from toposcope.gazetteer.embedded import entries
from toposcope.gazetteer.grid import Grid
from toposcope.schema import TABLES
from toposcope.store.reading import Run

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=hacked=1>]]>\x00\x0b$[name]"
# Each document's id, title and year, and its passages, in each of which one place is named.
BOOKS = [
    ("nile.txt", "Up the Nile", 1877, ["Cairo", "Cairo", "Egypt", "Luxor", "Khartoum"]),
    ("pacific.txt", "Across the Pacific", 1890, ["Auckland", "Suva", "Apia", "Fiji", "Coral Sea"]),
    ("=cmd.txt", f"=1+1{HOSTILE}", 1901, ["Cairo", "Senna"]),
]
WORDS = {"camel": {"Cairo": 0.7, "Luxor": 0.3}, "reef": {"Suva": 1.0}, HOSTILE: {"Khartoum": 1.0}}


def place_named(name):
    if name == "Senna":
        place = {"lat": -17.45, "lon": 35.03, "resolved_to": "region"}
    else:
        found = entries().filter(pc.field("name") == name).sort_by("population")
        place = found.filter(pc.field("kind") != "state").to_pylist()[-1] | {"resolved_to": "place"}
    return place | {"cell": int(Grid().cell(place["lat"], place["lon"]))}


def write_run(folder, books, words):
    """A run's tables, made without the model, so that the tests know every value."""
    rows = {name: [] for name in TABLES}
    for doc_id, title, year, names in books:
        text = ""
        for name in names:
            place, start = place_named(name) | {"doc_id": doc_id}, len(text)
            text += f"🐪 {HOSTILE if doc_id[0] == '=' else 'At last'} we came to "
            span = {"start_char": len(text), "end_char": len(text) + len(name), "text": name}
            text += f"{name} by night.\n"
            confidence = 0.4 if name == "Luxor" else 0.9
            rows["mentions"].append(place | span | {"confidence": confidence, "demonym": False})
            rows["mentions"][-1] |= {"listed": False}
            setting = {"start_char": start, "end_char": len(text), "place": name}
            rows["passages"].append(place | setting)
            rows["document_regions"].append(place | {"share": 1 / len(names)})
        stays = [place_named(name) | {"passages": len(list(own))} for name, own in groupby(names)]
        stays = [stay for stay in stays if stay.get("radius_km", 999) <= 250]
        for number, stay in enumerate(stays, 1):
            start = text.index(stay["name"])
            span = {"start_char": start, "end_char": start + len(stay["name"])}
            rows["stops"].append(
                stay | span | {"doc_id": doc_id, "stop": number, "confidence": 0.9}
            )
        rows["documents"].append({"doc_id": doc_id, "title": title, "text": text, "year": year})
    for name in sorted({row["name"] for row in rows["mentions"] if "name" in row}):
        own = [row["doc_id"] for row in rows["mentions"] if row.get("name") == name]
        rows["places"].append(
            place_named(name) | {"mentions": len(own), "documents": len(set(own))}
        )
    for word, shares in words.items():
        rows["words"].append(
            {"word": word, "count": 9, "documents": 1, "is_name": False, "geographic": 0.5}
        )
        for name, share in shares.items():
            region = place_named(name) | {"word": word, "label": name, "tokens": 100 * share}
            rows["word_regions"].append(region | {"p_region": share, "p_shrunk": share})
            rows["region_words"].append(region | {"rank": 1})
            rows["regions"].append(region)
    cells = [region["cell"] for region in rows["regions"]]
    for cell, other in pairwise(cells):
        similar = {"cell": cell, "rank": 1, "other_cell": other, "divergence": 0.25}
        rows["similar_regions"].append(similar)
    for name, own in rows.items():
        table = pa.Table.from_pylist(own, TABLES[name].schema)
        if name == "documents":
            years = [row["year"] for row in own]
            table = table.append_column("year", [years])
            table = table.append_column("sailed", [[datetime.date(year, 1, 2) for year in years]])
            table = table.append_column("=tags", [[["travel", f"t{year}"] for year in years]])
        (folder / name).mkdir(parents=True)
        pq.write_table(table, folder / name / "part-00000.parquet")
    settings = {"gazetteer": {"cell_degrees": 3.0}}
    return Run(str(folder), {"run_id": "made", "tables": list(rows), "settings": settings})


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def voyages(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("voyages"), BOOKS, WORDS)


@pytest.fixture(scope="session")
def placeless(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("placeless"), [("a.txt", None, 1900, [])], {})
