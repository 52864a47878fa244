"""Outlines, physical features and names in 26 languages, from Natural Earth."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapefile
import shapely
from draft import Index, Place

from toposcope.gazetteer.entries import Match, own_id
from toposcope.sphere import degrees_of, unit_vectors

Record = dict[str, Any]

_FEATURE_CODES = {
    "SEA": "sea generic", "OCN": "ocean", "GULF": "gulf", "BAY": "bay", "STRT": "strait",
    "SD": "sound", "CHN": "channel", "LGN": "lagoon", "FJD": "fjord inlet", "RF": "reef",
    "STM": "river", "CNL": "canal", "LK": "lake alkaline", "RSV": "reservoir", "ISL": "island",
    "CAPE": "cape", "FLLS": "waterfall", "MTS": "range/mtn foothills", "PLAT": "plateau",
    "DSRT": "desert", "PEN": "pen/cape peninsula", "CST": "coast", "PLN": "plain lowland",
    "DLTA": "delta", "VAL": "valley gorge", "ISTH": "isthmus", "CONT": "continent",
}  # fmt: skip
_CODE_OF = {word: code for code, words in _FEATURE_CODES.items() for word in words.split()}
_LEAN = 0.2
# Land that Natural Earth draws apart from the country that GeoNames files its towns under.
_PARTS = {
    "SOL": "SO", "CYN": "CY", "CNM": "CY", "WSB": "CY", "ESB": "CY", "KAB": "KZ", "KAS": "IN",
    "BRT": "SD", "USG": "CU", "SPI": "AR",
}  # fmt: skip
_PHYSICAL = (
    "geography_marine_polys",
    "geography_regions_polys",
    "geography_regions_points",
    "lakes",
    "rivers_lake_centerlines",
)
_USUAL = ("name", "name_long", "name_en", "name_de", "name_pt", "formal_en", "name_ciawf")
_USUAL += ("name_fr", "name_es", "name_it", "name_nl")
_SHORTENINGS = {"I.": "Island", "Is.": "Islands", "Mts.": "Mountains", "Pen.": "Peninsula"}
_SHORTENINGS |= {"L.": "Lake", "C.": "Cape", "Ra.": "Range", "Plat.": "Plateau", "Str.": "Strait"}
_WATER = r"\b(Lakes?|Lac|Lagoa?|Laguna|Lagoon|Lough|Loch|Bay|Sea|"
_WATER += r"Reservoir|Nuu?r|Co|Sap|Dam|Channel)\b"
_GENERIC = re.compile(
    r"^(Lake|Lago|Lac|Loch|Isle of|Island of) "
    r"| (Lake|Islands?|Mountains|Desert|Peninsula|Sea|Ocean|Archipelago|Range|Plateau)$"
)


def outline_countries(sources: Path, countries: list[Place]) -> None:
    by_code = {country.country: country for country in countries}
    records = sorted(_read(sources, "cultural/ne_10m_admin_0_countries"), key=lambda r: -r[1].area)
    for record, outline in records:
        if country := by_code.pop(record["iso_a2_eh"], None):
            country.shape(outline)
            if parts := [
                part for r, part in records if _PARTS.get(r["adm0_a3"]) == country.country
            ]:
                point = country.lat, country.lon
                country.shape(shapely.union_all([outline, *parts]))
                country.lat, country.lon = point
            _name(country, record)


def outline_states(sources: Path, divisions: list[Place]) -> list[Place]:
    """Outline the known states and counties, and return the divisions that GeoNames lacks."""
    by_id, index, new = {place.place_id: place for place in divisions}, Index(divisions), []
    parts = defaultdict(list)
    for record, outline in _read(sources, "cultural/ne_10m_admin_1_states_provinces_lakes"):
        if not record["name"]:
            continue
        place = Place(own_id("ne", record["ne_id"]), record["name"], 0, 0, "ADMD")
        place.country = record["iso_a2"].replace("-1", "")
        place.shape(outline)
        known = [by_id.get(record["gn_id"]), *index.named(record["name"], record["name_en"] or "")]
        same = next((other for other in known if other and _same_division(place, other)), None)
        if same:
            _shape_division(same, outline)
        else:
            new.append(place)
        _name(same or place, record)
        parts[place.country, record["geonunit"]].append(outline)
        parts[place.country, record["region"]].append(outline)
    for (country, name), outlines in parts.items():
        # England, Tuscany and Andalusia are drawn as their counties and provinces.
        for state in index.named(name or ""):
            if state.kind == "state" and state.country == country and state.outline is None:
                _shape_division(state, shapely.union_all(outlines))
    return new


def physical_features(sources: Path, continents: list[Place]) -> list[Place]:
    """Seas, lakes, rivers, islands, ranges and regions. The continents get their outlines."""
    pieces = defaultdict(list)
    for layer in _PHYSICAL:
        for record, outline in _read(sources, f"physical/ne_10m_{layer}"):
            word = record["featurecla"].lower().replace("lake centerline", "river").split()[0]
            if record["name"] and word != "dragons-be-here":
                identity = record["wikidataid"] or record["ne_id"]
                pieces[_CODE_OF.get(word, "RGN"), identity].append((record, outline))
    places = []
    for (code, identity), group in pieces.items():
        place = _feature(code, identity, group)
        if code != "CONT":
            places.append(place)
        for continent in continents:
            if code == "CONT" and continent.name == place.name.replace("Australia", "Oceania"):
                continent.outline, continent.radius_km = place.outline, place.radius_km
    rivers = [p for p in places if p.feature_code == "STM" and p.outline and not p.outline.area]
    _move_to_mouths(sources, rivers)
    return places


def merge_islands(islands: list[Place], divisions: list[Place]) -> list[Place]:
    """The features without the islands that are a country or a state, which takes their names."""
    index, kept = Index(d for d in divisions if d.kind in ("country", "state")), []
    for island in islands:
        namesakes = index.named(island.name) if island.kind == "island" else []
        alike = (d for d in namesakes if 0.6 < (d.radius_km + 10) / (island.radius_km + 10) < 1.6)
        same = next((d for d in alike if d.km_to(island) < d.radius_km + 50), None)
        if same:
            for name, match in island.names.items():
                same.call([name], max(match, Match.USUAL))
        else:
            kept.append(island)
    return kept


def _feature(code: str, identity: object, group: list[tuple[Record, Any]]) -> Place:
    record = group[0][0]
    is_own_name = code == "STM" and re.search(r"^R[ií]o |^Red$", record["name"])
    name = _spelt_out((not is_own_name and record["name_en"]) or record["name"])
    is_bare = code == "STM" and not re.search(r"^R[ií]o |River|Canal|Nile|Darya", name)
    place = Place(own_id("ne", code, identity), f"{name} River" if is_bare else name, 0, 0, code)
    outline = shapely.union_all([outline for _, outline in group])
    if outline.length:
        place.shape(outline)
    else:
        place.lon, place.lat = outline.centroid.coords[0]
    for record, _ in group:
        _name(place, record)
    english = [_spelt_out(record[field] or "") for record, _ in group for field in _USUAL[:3:2]]
    place.call((_GENERIC.sub("", name) for name in english), Match.SHORT)
    for name in filter(None, english):
        if code == "STM":
            place.call([f"{name} River", f"River {name}"], Match.PRIMARY)
        if code == "LK" and not _GENERIC.search(name):
            place.call([f"Lake {name}", f"{name} Lake"], Match.PRIMARY)
            place.names[name] = Match.SHORT
    if code in ("LK", "RSV") and not re.search(_WATER, place.name):
        titled = (name for name in english if re.search(r"^(Lake|Loch|Lough) | Lake$", name))
        plain = f"Lake {place.name}" if code == "LK" else f"{place.name} Reservoir"
        place.name = next(titled, plain)
        place.call([place.name], Match.PRIMARY)
    return place


def _shape_division(division: Place, outline: Any) -> None:
    """The point leans from the outline's middle towards the towns, away from empty quarters."""
    towns = unit_vectors(division.lat, division.lon)
    division.shape(outline)
    if np.isfinite(towns).all():
        point = (1 - _LEAN) * unit_vectors(division.lat, division.lon) + _LEAN * towns
        division.lat, division.lon = map(float, degrees_of(point))


def _move_to_mouths(sources: Path, rivers: list[Place]) -> None:
    """Put each river at its mouth, as GeoNames does: the end at the sea or at a greater river."""
    coast = shapely.STRtree([line for _, line in _read(sources, "physical/ne_50m_coastline")])
    for river in rivers:
        greater = [other.outline for other in rivers if other.radius_km > river.radius_km]
        ends = shapely.get_parts(shapely.line_merge(river.outline).boundary)
        if len(ends):
            _, to_sea = coast.query_nearest(ends, return_distance=True, all_matches=False)
            joins = shapely.dwithin(ends, shapely.GeometryCollection(greater), 0.1)
            mouth = ends[np.argmin(np.where(joins, np.minimum(to_sea, 0.5 + to_sea / 100), to_sea))]
            river.lon, river.lat = mouth.coords[0]


def _same_division(drawn: Place, known: Place) -> bool:
    if known.country != drawn.country or known.outline is not None:
        return False
    # A county that shares its name with its state must not lend the state its outline.
    too_small = drawn.radius_km < 0.5 * known.radius_km and known.radius_km > 25
    return not too_small and not drawn.km_to(known) > 2 * drawn.radius_km + 30


def _name(place: Place, record: Record) -> None:
    place.call((_spelt_out(record.get(field) or "") for field in _USUAL), Match.USUAL)
    others = [value for field, value in record.items() if re.fullmatch(r"name_(\w\w|zht)", field)]
    others += (record.get("name_alt") or record.get("namealt") or "").split("|")
    place.call((name for name in others if name and len(name) > 1), Match.ALIAS)


def _spelt_out(name: str) -> str:
    words = (name.title() if name.isupper() else name).split()
    return " ".join(_SHORTENINGS.get(word, word) for word in words)


def _read(sources: Path, layer: str) -> Iterator[tuple[Record, Any]]:
    folder = sources / "conda/share/cartopy/shapefiles/natural_earth"
    with shapefile.Reader(folder / layer) as reader:
        for feature in reader.iterShapeRecords():
            if feature.shape.points:
                record = {key.lower(): value for key, value in feature.record.as_dict().items()}
                outline = shapely.geometry.shape(feature.shape)
                yield record, shapely.make_valid(outline, method="structure")
