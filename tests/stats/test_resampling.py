import numpy as np
import pytest

from toposcope import stats
from toposcope.core.errors import InputError
from toposcope.stats import simulation
from toposcope.stats.resampling import _draw


def line(x, y, items):
    a, b = (items[side] for side in np.triu_indices(len(items), 1))
    (xx, xy), (_, yy) = np.cov(x[a, b][a != b], y[a, b][a != b])
    return np.array([xy / np.sqrt(xx * yy), xy / xx])


def jackknife(x, y, items):
    without = [line(x, y, np.delete(items, at)) for at in range(len(items))]
    return np.std(without, axis=0) * np.sqrt(len(items) - 1)


@pytest.mark.parametrize(("size", "outlier"), [(12, 0), (12, 1e4), (210, 0)])
def test_replicates_are_those_of_plain_indexing(related, size, outlier):
    x, y, _ = related(size)
    x[0] += outlier
    x[:, 0] += outlier
    y = 1e6 + 3 * y
    result, everyone = stats.bootstrap(x, y, 340, seed=5), np.arange(size)
    assert (result.r, result.slope) == pytest.approx(line(x, y, everyone), rel=1e-9)
    assert (result.r_error, result.slope_error) == pytest.approx(jackknife(x, y, everyone), 1e-5)
    upper = np.triu_indices(size, 1)
    assert result.intercept == pytest.approx(np.polyfit(x[upper], y[upper], 1)[1])
    counts = _draw(np.random.default_rng(5).integers(2**64, dtype=np.uint64), 0, 340, size)
    draws = result.replicates
    for at in (0, 1, 2, 339):
        items = np.repeat(everyone, counts[:, at].astype(int))
        assert (draws.r[at], draws.slope[at]) == pytest.approx(line(x, y, items), rel=1e-4)
        errors = draws.r_error[at], draws.slope_error[at]
        assert errors == pytest.approx(jackknife(x, y, items), rel=1e-3)


def test_draws_are_multinomial():
    counts = _draw(np.uint64(1), 0, 20_000, 10)
    assert (counts.sum(axis=0) == 10).all()
    assert np.cov(counts) == pytest.approx(np.eye(10) - 0.1, abs=0.04)


def test_percentile_intervals_are_the_middle_replicates(related):
    x, y, _ = related(30)
    result = stats.bootstrap(x, y, interval="percentile")
    assert result.r_interval == pytest.approx(np.sort(result.replicates.r)[[49, 1949]])
    assert result.slope_interval == stats.bootstrap(x, y).slope_percentile


def test_the_order_of_tasks_makes_no_difference(related, backwards):
    x, y, _ = related(30)
    assert stats.bootstrap(x, y) == stats.bootstrap(x, y, mapper=backwards)
    assert stats.bootstrap(x, y) != stats.bootstrap(x, y, seed=1)


def test_five_items_and_a_perfect_fit_have_intervals(related):
    x, y, _ = related(5)
    low, high = stats.bootstrap(x, y).r_interval
    assert -1 <= low < high <= 1
    x = related(20)[0]
    perfect = stats.bootstrap(x, 2 * x)
    assert (*perfect.r_interval, *perfect.slope_interval) == pytest.approx((1, 1, 2, 2), abs=1e-5)


def test_one_odd_item_cannot_be_studentised(related):
    x = np.ones((9, 9))
    x[0] = x[:, 0] = 2
    with pytest.raises(InputError, match="constant but for one item"):
        stats.bootstrap(x, related(9)[0])


def test_a_short_simulation_is_calibrated():
    rho = simulation.true_correlation(400_000)
    figures = simulation.summarise(simulation.simulate(30, 199, 60, 0, range(1000)), rho)
    assert figures["rho"] == pytest.approx(0.67, abs=0.005)
    assert figures["mean_r"] == pytest.approx(0.655, abs=0.015)
    assert figures["r_interval_coverage"] == pytest.approx(0.95, abs=0.02)
    assert figures["slope_interval_coverage"] == pytest.approx(0.95, abs=0.02)
    assert figures["null_distance_from_uniform"] < 0.05
