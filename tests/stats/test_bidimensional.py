import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from toposcope import stats
from toposcope.core.errors import InputError


@pytest.mark.parametrize("kind", ["euclidean", "affine"])
@pytest.mark.parametrize("name", ["NakayaData", "FriedmanKohlerData1", "FriedmanKohlerData2"])
def test_values_are_bidimregressions(shared_data, expected, name, kind):
    points = pd.read_csv(shared_data / "stats" / f"{name}.csv").to_numpy()
    fit = stats.bidimensional(points[:, 2:], points[:, :2], kind, 99)
    betas = fit.matrix.ravel() if kind == "affine" else fit.matrix[:, 0]
    found = {"r": fit.r, "rsqr": fit.r_squared, "scaleFactorX": fit.scale, "angleDEG": fit.angle}
    found |= {f"alpha{at}.coeff": value for at, value in enumerate(fit.shift, 1)}
    found |= {f"beta{at}.coeff": value for at, value in enumerate(betas, 1)}
    wanted = {key: expected[name, f"{kind}.{key}"] for key in found}
    assert found == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("size", [20, 320])
def test_mds_recovers_a_flat_map_up_to_mirroring(size):
    points = np.random.default_rng(0).normal(size=(size, 2)) * [3, 1]
    recovered = stats.mds(cdist(points, points))
    for source in recovered, recovered * [1, -1]:
        fit = stats.bidimensional(source, points, permutations=299, reflect=True)
        assert fit.predict(source) == pytest.approx(points)
        assert fit.p_value == 1 / 300
    assert stats.bidimensional(points * [1, -1], points, permutations=0).r < 0.95


@pytest.mark.parametrize("kind", ["euclidean", "affine"])
def test_unrelated_maps_give_uniform_p_values(kind):
    maps = np.random.default_rng(0).normal(size=(400, 2, 12, 2))
    fits = [stats.bidimensional(*two, kind, 99, at, reflect=True) for at, two in enumerate(maps)]
    assert np.mean([fit.p_value for fit in fits]) == pytest.approx(0.5, abs=0.04)


def test_coincident_points_are_refused():
    with pytest.raises(InputError, match="source is constant"):
        stats.bidimensional(np.ones((5, 2)), np.eye(5)[:, :2])
