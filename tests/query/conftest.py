"""A run made without the model, with tables in pandas from which tests count for themselves."""

import datetime
import json
import random
from types import SimpleNamespace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import toposcope
from toposcope.gazetteer.embedded import entries
from toposcope.gazetteer.grid import Grid
from toposcope.schema import TABLES
from toposcope.schema.geometry import with_points

PLACES = {
    "Wichita": ("US", "town", "Kansas"),
    "Topeka": ("US", "town", "Kansas"),
    "Smith Center": ("US", "town", "Kansas"),
    "Omaha": ("US", "town", "Nebraska"),
    "Kansas": ("US", "state", "Kansas"),
    "United States": ("US", "country", None),
    "Suva": ("FJ", "town", "Central"),
    "Apia": ("WS", "town", "Tuamasaga"),
    "Kyoto": ("JP", "town", "Kyoto"),
}
# What each author sees in Kyoto, and the one town where each sees a harbour.
AUTHORS = {"=Ann": ("temple", "Suva"), "O'Bob $x": ("railway", "Omaha"), "Cy": ("lantern", "Suva")}


def place_named(name):
    country, kind, state = PLACES[name]
    wanted = (pc.field("name") == name) & (pc.field("kind") == kind)
    place = (
        entries()
        .filter(wanted & (pc.field("country") == country))
        .sort_by("population")
        .to_pylist()[-1]
    )
    cell = int(Grid().cell(place["lat"], place["lon"]))
    return place | {"admin1": state, "admin2": None, "cell": cell, "label": name, "place": name}


def write_document(rows, places, doc_id, author, draw):
    text, (sight, port) = "", AUTHORS[author]
    for passage in range(1, draw.randint(3, 9)):
        name, start = draw.choice(list(places)), len(text)
        where = {"doc_id": doc_id, "passage": passage}
        for named in [name, "Apia"] if name == "Suva" else [name]:
            odd = draw.choice(["demonym", "listed", "guess", *[""] * 9])
            text += "🐪 Near\n"
            mention = places[named] | where | {"text": named, "confidence": draw.random()}
            mention |= {"start_char": len(text), "end_char": len(text := text + named)}
            mention |= {
                "resolved_to": "place",
                "demonym": odd == "demonym",
                "listed": odd == "listed",
            }
            if odd == "guess":
                mention |= dict.fromkeys(["place_id", "name", "kind", "admin1"])
                mention |= {"resolved_to": "region", "radius_km": 30, "text": "Zorb"}
            rows["mentions"].append(mention)
            text += " "
        seen = sight if name == "Kyoto" else "harbour" if name == port else "cloud"
        text += f"that morning stood a {seen}{' and so on' * draw.randrange(9)}.\n\n"
        setting = places[name] | where | {"start_char": start, "end_char": len(text), "share": 1.0}
        rows["passages"].append(setting)
        rows["passage_regions"].append(setting)
        rows["stops"].append(setting | {"stop": passage, "passages": 1})
    return text


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    folder, draw = tmp_path_factory.mktemp("news"), random.Random(0)
    places, rows = {name: place_named(name) for name in PLACES}, {name: [] for name in TABLES}
    own = []
    for number in range(120):
        author, day = draw.choice(list(AUTHORS)), datetime.date(2025, 12, 20)
        day += datetime.timedelta(draw.randrange(40))
        text = write_document(rows, places, f"d{number:03}", author, draw)
        rows["documents"].append({"doc_id": f"d{number:03}", "text": text, "lat": 1.0, "lon": 2.0})
        typed = {
            "dotted": f"{day:%d.%m.%Y}",
            "spelt": f"{day:%B %d, %Y}",
            "unclear": "01/02/2026",
            "rough": f"{day:%B %Y}",
        }
        own.append({"author": author, "date": day, "country": "own", 'a "b': number % 2} | typed)
    for name, place in places.items():
        rows["places"].append(place | {"mentions": 1, "documents": 1, "names": [name]})
    rows["regions"] = list({p["cell"]: p | {"tokens": 100} for p in places.values()}.values())
    words = "temple railway lantern harbour cloud morning stood".split()
    rows["words"] = [{"word": word, "count": 9, "is_name": False} for word in words]
    tables = {name: pa.Table.from_pylist(rows[name], TABLES[name].schema) for name in rows}
    for name in own[0]:
        tables["documents"] = tables["documents"].append_column(name, [[row[name] for row in own]])
    for name, table in tables.items():
        (folder / "runs/made" / name).mkdir(parents=True)
        stored = with_points(table) if TABLES[name].has_points else table
        pq.write_table(stored, folder / "runs/made" / name / "part-00000.parquet")
    manifest = {"format_version": 1, "run_id": "made", "tables": list(tables)}
    manifest["settings"] = {"gazetteer": {"cell_degrees": 3.0}}
    (folder / "latest.json").write_text(json.dumps(manifest))
    documents = tables["documents"].to_pandas()
    documents["words"] = documents.text.str.split().map(len)
    documents["date"] = pd.to_datetime(documents.date)
    every = tables["mentions"].to_pandas().merge(documents, on="doc_id", suffixes=("", "_doc"))
    plain = every.query("not demonym and not listed and resolved_to == 'place'")
    run = toposcope.open(folder)
    return SimpleNamespace(
        folder=str(folder), run=run, documents=documents, every=every, plain=plain
    )
