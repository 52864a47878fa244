import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, squareform
from scipy.stats import spearmanr, zscore

from toposcope import stats
from toposcope.core.errors import InputError
from toposcope.stats.permutation import _design


def gaps(column):
    return abs(column.to_numpy() - column.to_numpy()[:, None])


def upper(matrix):
    return matrix[np.triu_indices(len(matrix), 1)]


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_values_are_vegans(shared_data, expected, method):
    species, soil = (
        pd.read_csv(shared_data / "stats" / f"{name}.csv", index_col=0)
        for name in ("varespec", "varechem")
    )
    x, y = cdist(species, species, "braycurtis"), cdist(zscore(soil), zscore(soil))
    plain = stats.mantel(x, y, method=method)
    partial = stats.partial_mantel(x, y, gaps(soil["pH"]), method=method)
    wanted = expected["vare", f"mantel {method} bray(varespec)~euclid(zscore(varechem))"]
    assert plain.r == pytest.approx(wanted, abs=1e-14)
    assert plain.p_value < 0.003
    wanted = expected["vare", f"partial mantel {method} same given |diff pH|"]
    assert partial.r == pytest.approx(wanted, abs=1e-14)


@pytest.mark.parametrize("plant", ["LOAR10", "TRRE3"])
def test_partial_values_on_grazing_are_vegans(shared_data, expected, plant):
    graze = pd.read_csv(shared_data / "stats" / "graze.csv")
    result = stats.partial_mantel(*(gaps(graze[c]) for c in (plant, "forestpct", "sitelocation")))
    wanted = expected["graze", f"partial mantel {plant} ~forestpct|sitelocation"]
    assert result.r == pytest.approx(wanted, abs=1e-14)


@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
@given(st.integers(0, 10_000), st.integers(4, 12), st.integers(1, 40), st.sampled_from([2, 3, 99]))
def test_the_grid_counts_ties_as_whole_numbers_do(alternative, seed, size, permutations, levels):
    random = np.random.default_rng(seed)
    pairs = size * (size - 1) // 2
    x, y = (squareform(np.append([0, 1], random.integers(levels, size=pairs - 2))) for _ in "xy")
    rows, columns, cells = _design(size, permutations, np.random.default_rng(seed))

    def covariance(a, b):
        u, v = upper(x[np.ix_(a, a)]), upper(y[np.ix_(b, b)])
        return pairs * (u @ v) - u.sum() * v.sum()

    grid = np.array([covariance(a, b) for a in rows for b in columns])
    tail = {"greater": grid, "less": -grid, "two-sided": abs(grid)}[alternative]
    result = stats.mantel(x / 7, y / 3 + 5, permutations, seed, alternative=alternative)
    assert result.p_value == (1 + np.sum(tail[cells] >= tail[0])) / (1 + permutations)
    scale = pairs**2 * upper(x).std() * upper(y).std()
    assert result.null == pytest.approx(grid[cells] / scale, abs=1e-5)


def test_p_agrees_with_full_enumeration(related):
    x, y, z = related(6, seed=3)

    def partial(order):
        r = np.corrcoef([upper(x[np.ix_(order, order)]), upper(y), upper(z)])
        return r[0, 1], (r[0, 1] - r[0, 2] * r[1, 2]) / np.sqrt((1 - r[:2, 2] ** 2).prod())

    every = np.array([partial(order) for order in itertools.permutations(range(6))])
    found = stats.mantel(x, y, 99_999).p_value, stats.partial_mantel(x, y, z, 99_999).p_value
    assert found == pytest.approx(np.mean(every >= every[0], axis=0), abs=0.006)


def test_p_is_never_zero(related):
    x = related(40)[0]
    assert stats.mantel(x, x, 999).p_value == 0.001
    assert stats.mantel(x, -x, 999).p_value == 1


def test_spearman_shares_ranks_between_ties(related):
    x, y = (matrix.round() for matrix in related(20)[:2])
    found = stats.mantel(x, y, 0, method="spearman")
    assert found.r == pytest.approx(spearmanr(upper(x), upper(y))[0])
    assert np.isnan(found.p_value)


def test_the_order_of_tasks_makes_no_difference(related, backwards):
    x, y, _ = related(700)
    first, second = stats.mantel(x, y), stats.mantel(x, y, mapper=backwards)
    assert np.array_equal(first.null, second.null)
    rows, columns, cells = _design(700, 9999, np.random.default_rng(0))
    a, b = rows[cells[-1] // len(columns)], columns[cells[-1] % len(columns)]
    wanted = np.corrcoef(upper(x[np.ix_(a, a)]), upper(y[np.ix_(b, b)]))[0, 1]
    assert first.null[-1] == pytest.approx(wanted, abs=1e-6)
    assert not np.array_equal(first.null, stats.mantel(x, y, seed=1).null)


def test_the_diagonal_is_ignored(related):
    x, y, _ = related(10)
    wanted = stats.mantel(x, y), stats.bootstrap(x, y)
    np.fill_diagonal(y, -np.inf)
    assert (stats.mantel(x, y), stats.bootstrap(x, y)) == wanted


def test_labelled_matrices_are_matched_by_id(related):
    x, y, _ = related(8)
    ids = list("abcdefgh")
    shuffled = pd.DataFrame(y, ids, ids).loc[list("hgfedcb"), list("bcdhgfe")]
    assert stats.mantel(pd.DataFrame(x, ids, ids), shuffled) == stats.mantel(x[1:, 1:], y[1:, 1:])


def spoiled(matrix, value):
    matrix = matrix.copy()
    matrix[4, 2] = value
    return matrix


@pytest.mark.parametrize("test", [stats.mantel, stats.bootstrap])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda x, y: (x, spoiled(y, np.nan)), r"y has a NaN or infinite value: \[4, 2\] is nan"),
        (lambda x, y: (spoiled(x, np.inf), y), "x has a NaN or infinite value"),
        (lambda x, y: (spoiled(x, 9), y), r"x is not symmetric: \[2, 4\] is .*\[4, 2\] is 9"),
        (lambda x, y: (x, 0.1 - 0.1 * np.eye(8)), "y is constant"),
        (lambda x, y: (x[:2, :2], y[:2, :2]), "too few items: there are 2"),
        (lambda x, y: (x[:7], y), "x must be a square matrix"),
        (lambda x, y: (x[:7, :7], y), "same size"),
        (lambda x, y: ("x", y), "square matrix of numbers"),
        (lambda x, y: (x, y, -1), "must lie between"),
        (lambda x, y: (x, y, 9, -1), "seed must be"),
    ],
)
def test_bad_input_is_named(related, test, spoil, message):
    with pytest.raises(InputError, match=message):
        test(*spoil(*related(8)[:2]))


def test_a_control_that_explains_everything_is_refused(related):
    x, y, _ = related(8)
    with pytest.raises(InputError, match="perfectly correlated"):
        stats.partial_mantel(x, y, 2 * y)


def test_spark_is_not_imported():
    code = "import sys, toposcope.stats; sys.exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
