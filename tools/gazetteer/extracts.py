"""The minor places of each source, as frames with the columns of `ENTRY` and their `aliases`."""

from pathlib import Path

import numpy as np
import pandas as pd
from wof import LEAST_TRANSLATED

from toposcope.gazetteer.entries import own_id
from toposcope.gazetteer.pleiades import names_in, pleiades_id
from toposcope.sphere import distance_km

_GNIS_CODES = {
    "Populated Place": "PPL", "Stream": "STM", "Lake": "LK", "Summit": "MT",
    "Valley": "VAL", "Island": "ISL", "Cape": "CAPE", "Bay": "BAY", "Ridge": "RDGE", "Gap": "GAP",
    "Swamp": "SWMP", "Cliff": "CLF", "Channel": "CHN", "Crossing": "FORD", "Military": "FT",
    "Beach": "BCH", "Bend": "STMB", "Falls": "FLLS", "Area": "AREA", "Range": "MTS",
    "Rapids": "RPDS", "Glacier": "GLCR", "Plain": "PLN", "Pillar": "RK",
}  # fmt: skip
_WORKS = (
    r"\d|\b(?:Number|Tank|Ditch|Dam|Mobile Home|Trailer|Subdivision|Estates|Acres|Addition|Pond)\b"
)
_PLEIADES_CODES = {"river": "STM", "mountain": "MT", "island": "ISL", "islands": "ISLS"}
_PLEIADES_CODES |= {"promontory": "CAPE", "lake": "LK", "region": "RGNH", "province": "RGNH"}
_WOF_CODES = {"locality": "PPL", "neighbourhood": "PPLX", "borough": "PPLX", "macrohood": "PPLX"}
_WOF_CODES |= {"localadmin": "ADM3", "county": "ADM3", "region": "ADMD", "macroregion": "ADMD"}


def britain(extracts: Path) -> pd.DataFrame:
    """GeoNames' dump of the United Kingdom, without its hotels, stations and hospitals."""
    rows = pd.read_parquet(extracts / "geonames_gb.parquet")
    rows = rows[~rows.feature_code.str.fullmatch("HTL|RSTNQ?|HSP|MTRO|REST|BCN|TREE|OILF|RECG|")]
    aliases = [names.split(",") for names in rows.alternatenames]
    return rows.assign(place_id=rows.geonames_id, aliases=aliases, obscurity=0.0)


def gnis(extracts: Path) -> pd.DataFrame:
    """The US Geological Survey's names. A place's id is minus its GNIS number."""
    rows = pd.read_parquet(extracts / "gnis.parquet")
    rows = rows[rows.kind.isin(_GNIS_CODES) & ~rows.name.str.contains(_WORKS)]
    codes = rows.kind.map(_GNIS_CODES)
    length = distance_km(rows.lat, rows.lon, rows.source_lat, rows.source_lon)
    return rows.assign(
        place_id=-rows.gnis_id.astype(np.int64),
        name=rows.name.str.removesuffix(" (historical)"),
        feature_code=codes.mask((codes == "PPL") & rows.historical, "PPLH"),
        radius_km=np.floor(np.nan_to_num(length) / 4),
        obscurity=0.5,
    )


def whos_on_first(extracts: Path, known: pd.DataFrame) -> pd.DataFrame:
    """Its own divisions become GeoNames' by the `known` towns that lie in them."""
    rows = pd.read_parquet(extracts / "wof.parquet")
    rows = rows[rows.placetype.isin(_WOF_CODES) & ~rows.country.isin(["XY", "XX", "XZ"])]
    is_settlement = rows.feature_code.str.startswith("PPL", na=False) & (
        rows.placetype == "locality"
    )
    ids = rows.geonames_id.fillna(0).to_numpy(np.int64, copy=True)
    # A division may carry the id of the town that it is called after.
    lacks_id = (ids <= 0) | (
        (rows.placetype != "locality") & rows.geonames_id.duplicated(keep=False)
    )
    ids[lacks_id] = [own_id("wof", number) for number in rows.wof_id[lacks_id]]
    is_translated = (rows.population >= LEAST_TRANSLATED).tolist()
    rows = rows.assign(
        place_id=ids,
        feature_code=rows.feature_code.where(is_settlement, rows.placetype.map(_WOF_CODES)),
        radius_km=np.floor(np.sqrt(rows.area_km2.fillna(0) / np.pi))
        * (rows.placetype != "locality"),
        aliases=[
            [name.partition(":")[2] for name in names if translated or name.startswith("und:")]
            for names, translated in zip(rows.names, is_translated, strict=True)
        ],
        obscurity=1.0,
    )
    towns = rows.merge(known[known.kind == "town"], on=["place_id", "country"])
    county = _by_vote(towns, "county_id", ["admin1", "admin2"]).reindex(rows.county_id)
    state = _by_vote(towns, "region_id", ["admin1"]).reindex(rows.region_id)
    admin1 = np.where(county.admin1.notna(), county.admin1, state.admin1.fillna(""))
    return rows.assign(admin1=admin1, admin2=county.admin2.fillna("").to_numpy())


def _by_vote(towns: pd.DataFrame, division: str, codes: list[str]) -> pd.DataFrame:
    """The codes that most of each division's towns have, where they are three in four or more."""
    shares = towns[towns[division] > 0].groupby(division)[codes].value_counts(normalize=True)
    return shares[shares >= 0.75].reset_index().set_index(division)[codes]


def pleiades(extracts: Path) -> pd.DataFrame:
    """Ancient places. A title such as "Padus/Eridanus (river)" gives names and a kind."""
    rows = pd.read_parquet(extracts / "pleiades.parquet")
    rows = rows[rows.names.map(len) > 0]
    rows = rows[~rows.name.str.contains(r"^Un(?:titled|named)|\.\.\.|\d") & (rows.extent_km < 600)]
    kinds = rows.name.str.extract(r" \(.*?(\w+)\)$")[0]
    titles = rows.name.map(names_in)
    return rows.assign(
        place_id=[pleiades_id(number) for number in rows.pleiades_id],
        name=titles.str[0],
        feature_code=kinds.map(_PLEIADES_CODES).fillna("ANS"),
        aliases=[[*title, *names] for title, names in zip(titles, rows.names, strict=True)],
        radius_km=np.floor(rows.extent_km / 3) * kinds.isin(_PLEIADES_CODES),
        obscurity=np.where(rows.connections > 1, 0, 1.5),
    )


def airports(extracts: Path) -> pd.DataFrame:
    """Those that airlines fly to. London Gatwick Airport is also Gatwick Airport and Gatwick."""
    rows = pd.read_parquet(extracts / "ourairports.parquet")
    rows = rows[rows.kind.isin(["large_airport", "medium_airport"]) & (rows.iata_code != "")]

    def aliases(name: str, town: str, kind: str) -> list[str]:
        plain = name.replace(" International", "")
        own = plain.removeprefix(town).strip(" -/")
        bare = [own.removesuffix(" Airport")] if kind == "large_airport" else []
        is_named = own not in ("Airport", "Regional Airport", "Municipal Airport", "City Airport")
        return [plain, f"{town} Airport", *([own, *bare] if is_named else [])]

    return rows.assign(
        place_id=[own_id("ourairports", code) for code in rows.ident],
        feature_code="AIRP",
        country=rows.iso_country,
        aliases=list(map(aliases, rows.name, rows.municipality, rows.kind, strict=True)),
        obscurity=np.where(rows.kind == "large_airport", -0.5, 0.5),
    )


def postal_places(extracts: Path) -> pd.DataFrame:
    """Those of the United States, some of whose states GNIS lacks. No others earned accuracy."""
    rows = pd.read_parquet(extracts / "geonames_postal_places.parquet").drop(columns="admin1")
    rows = rows[(rows.country == "US") & (rows.accuracy > 0)]
    rows = rows[~rows.name.str.contains(r"[\d(.]|^(?:\S+ ){3}\S+ ")]
    identities = zip(rows.country, rows.name, rows.lat.round(1), rows.lon.round(1), strict=True)
    ids = [own_id("postal", *identity) for identity in identities]
    return rows.assign(place_id=ids, feature_code="PPL", obscurity=0.5)
