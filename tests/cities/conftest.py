import numpy as np
import pytest

import toposcope
from toposcope.cities.towns import most_populous
from toposcope.cli import main
from toposcope.sphere import unit_vectors


@pytest.fixture(scope="session")
def us_cities():
    return most_populous("US", 100)


@pytest.fixture
def vector_table(tmp_path, us_cities):
    """A CSV of twelve cities whose vectors are their noisy positions, and any further lines."""

    def write(*lines, name="vectors.csv"):
        cities, noise = us_cities[:12], np.random.default_rng(0).normal(0, 0.03, (12, 3))
        points = unit_vectors([city.lat for city in cities], [city.lon for city in cities]) + noise
        rows = [
            ",".join(map(str, [city.name, city.lat, city.lon, city.population, *point]))
            for city, point in zip(cities, points, strict=True)
        ]
        header = "name,lat,lon,frequency,v1,v2,v3"
        (tmp_path / name).write_text("\n".join([header, *rows, *lines]), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def command(tmp_path, capsys):
    """Run a command. Its published run comes back, or else its message."""

    def run(*words, out="out", engine="local"):
        options = ["--out", tmp_path / out, "--set", f"engine={engine}"]
        code = main([str(word) for word in (*words, *options)])
        return capsys.readouterr().err if code else toposcope.open(tmp_path / out)

    return run


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of an analysis's time."""
    for report in ("analysis.city_report", "relations.relation_report"):
        monkeypatch.setattr(f"toposcope.cities.{report}", lambda *_: "")
