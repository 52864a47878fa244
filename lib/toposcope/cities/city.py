"""A city, and the list of those that an analysis keeps and leaves out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from toposcope.cities.settings import FEWEST_ITEMS
from toposcope.core.arrays import Floats
from toposcope.core.errors import InputError

OTHER_CITIES = "--cities FILE or --country CODE chooses other cities."


@dataclass(frozen=True, eq=False)
class City:
    """`word` is what its vector was found under, and `frequency` how common that is."""

    place_id: int
    name: str
    lat: float
    lon: float
    state: str = ""
    admin1: str = ""
    country: str = ""
    population: int = 0
    note: str = ""
    word: str = ""
    frequency: float = 0.0
    vector: Floats | None = field(default=None, repr=False)

    @property
    def full_name(self) -> str:
        region = self.state if self.state != self.name else ""
        return ", ".join(part for part in (self.name, region or self.country) if part)


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: str


# The steps of an analysis pass these along, and a city that drops out keeps its place in the list.
Listed = City | LeftOut


def kept(listed: Sequence[Listed]) -> list[City]:
    return [entry for entry in listed if isinstance(entry, City)]


def left_out(listed: Sequence[Listed]) -> list[LeftOut]:
    return [entry for entry in listed if isinstance(entry, LeftOut)]


def labels(cities: Sequence[City]) -> list[str]:
    """Names, with the state or country where two cities share one."""
    uses = Counter(city.name for city in cities)
    return [city.full_name if uses[city.name] > 1 else city.name for city in cities]


def require_enough(count: int, dropped: Sequence[LeftOut], things: str, advice: str = "") -> None:
    if count < FEWEST_ITEMS:
        reasons = "".join(f"\n  {entry.name}: {entry.reason}" for entry in dropped[:5])
        rest = f"; {len(dropped):,} were left out, such as{reasons}" if dropped else ""
        rest += advice and f"\n{advice}"
        raise InputError(
            f"too few {things}: {count} can be used, and at least {FEWEST_ITEMS} are needed{rest}"
        )
