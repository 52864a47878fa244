"""The gazetteer while it is being put together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import shapely

from toposcope.gazetteer.entries import ENTRY, Match, kind_of
from toposcope.gazetteer.keys import name_keys
from toposcope.sphere import degrees_of, distance_km, unit_vectors


@dataclass(eq=False)
class Place:
    place_id: int
    name: str
    lat: float
    lon: float
    feature_code: str
    country: str = ""
    admin1: str = ""
    admin2: str = ""
    population: int = 0
    radius_km: float = 0.0
    fame: int = 0
    obscurity: float = 0.0
    is_model_written: bool = False
    outline: Any = None
    names: dict[str, Match] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.call([self.name], Match.PRIMARY)

    @property
    def kind(self) -> str:
        return kind_of(self.feature_code)

    @property
    def codes(self) -> tuple[str, str, str]:
        return self.country, self.admin1, self.admin2

    def call(self, names: Iterable[str | None], match: Match) -> None:
        """Add names. A name that the place has already keeps its stronger match."""
        for name in filter(None, (name and name.strip() for name in names)):
            self.names[name] = min(match, self.names.get(name, match))

    def km_to(self, other: Place) -> float:
        return float(distance_km(self.lat, self.lon, other.lat, other.lon))

    def shape(self, outline: Any) -> None:
        """Take the point and the radius from an outline: its main part's, if it has one."""
        parts = shapely.get_parts(outline)
        middles = shapely.get_coordinates(shapely.centroid(parts))
        is_line = outline.area == 0
        sizes = shapely.length(parts) if is_line else shapely.area(parts)
        sizes = sizes * np.cos(np.radians(middles[:, 1]))
        weights = sizes * (sizes == sizes.max()) if sizes.max() > 0.7 * sizes.sum() else sizes
        lat, lon = degrees_of(weights @ unit_vectors(middles[:, 1], middles[:, 0]))
        if is_line:
            lon, lat = shapely.shortest_line(outline, shapely.Point(lon, lat)).coords[0]
        self.lat, self.lon = float(lat), float(lon)
        self.radius_km = 111 * float(sizes.sum() / 4 if is_line else np.sqrt(sizes.sum() / np.pi))
        tolerance = min(0.05, self.radius_km / 111 / 30)
        self.outline = shapely.set_precision(outline.simplify(tolerance), 1 / 256) or None

    def gather(self, parts: list[Place]) -> None:
        """Take the point and the radius from places that lie in this one."""
        lats, lons = [part.lat for part in parts], [part.lon for part in parts]
        lat, lon = degrees_of(unit_vectors(lats, lons).sum(axis=0))
        self.lat, self.lon = float(lat), float(lon)
        reach = distance_km(lat, lon, lats, lons) + [part.radius_km for part in parts]
        self.radius_km = max(10.0, float(np.quantile(reach, 0.75)))


class Index:
    """Places by the keys of the names that they have now."""

    def __init__(self, places: Iterable[Place]) -> None:
        self._places: dict[str, list[Place]] = defaultdict(list)
        for key, place, _ in keyed_names(places):
            self._places[key].append(place)

    def named(self, *names: str) -> list[Place]:
        keys = name_keys(names).to_pylist()
        return list(dict.fromkeys(place for key in keys for place in self._places.get(key, ())))


def entry_table(places: list[Place]) -> pa.Table:
    columns = {name: [getattr(place, name) for place in places] for name in ENTRY.names}
    return pa.table(columns, schema=ENTRY)


def keyed_names(places: Iterable[Place]) -> Iterator[tuple[str, Place, Match]]:
    pairs = [(name, place, match) for place in places for name, match in place.names.items()]
    keys = name_keys([name for name, _, _ in pairs]).to_pylist()
    return ((key, place, match) for key, (_, place, match) in zip(keys, pairs, strict=True) if key)
