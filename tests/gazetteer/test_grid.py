import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from toposcope.core.errors import InputError
from toposcope.gazetteer.grid import Grid

GRIDS = st.sampled_from([0.1, 0.5, 1, 3, 5, 90]).map(Grid)
LATS, LONS = st.floats(-90, 90), st.floats(-180, 180)


@given(GRIDS, LATS, LONS)
def test_a_point_lies_in_its_cell(grid, lat, lon):
    cell = grid.cell(lat, lon)
    middle_lat, middle_lon = grid.centre(cell)
    assert 0 <= cell < grid.rows * grid.columns
    assert abs(lat - middle_lat) <= grid.degrees / 2 + 1e-9
    assert abs((lon - middle_lon + 180) % 360 - 180) <= grid.degrees / 2 + 1e-9
    assert grid.cell(middle_lat, middle_lon) == cell


@given(GRIDS, LATS, LONS)
def test_neighbours_are_mutual(grid, lat, lon):
    cell = grid.cell([lat], [lon])
    around = grid.neighbours(cell)[0]
    assert (grid.neighbours(around[around >= 0]) == cell).any(axis=1).all()


def test_the_poles_and_the_antimeridian():
    grid = Grid()
    assert grid.cell([-90, 90, 90], [-180, 180, 179.9]).tolist() == [0, 7080, 7199]
    assert grid.cell(0, -179) in grid.neighbours(grid.cell([0], [179]))
    assert (grid.neighbours(np.array([0])) == -1).sum() == 3


def test_an_outline_covers_the_cells_that_it_touches():
    sides = shapely.MultiPolygon([shapely.box(178, 1, 180, 2), shapely.box(-180, 1, -176, 2)])
    assert Grid().cover(sides).tolist() == Grid().cell([1] * 3, [-179, -176, 179]).tolist()


@pytest.mark.parametrize("degrees", [0, -3, 7, 0.01, 360, float("nan")])
def test_a_size_that_does_not_tile_the_earth_is_refused(degrees):
    with pytest.raises(InputError, match="must divide 180"):
        Grid(degrees)
