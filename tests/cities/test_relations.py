import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

IDS = ["AL", "ID", "NA", "007", "New York", "b", "c", "d"]


@pytest.fixture
def features():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(8, 3)), IDS, list("uvw"))


@pytest.fixture
def compare(command, tmp_path):
    def run(x, y, *options):
        x.to_csv(tmp_path / "x.csv")
        y.to_csv(tmp_path / "y.csv")
        return command("compare", tmp_path / "x.csv", tmp_path / "y.csv", *options)

    return run


def matrix(features):
    return pd.DataFrame(cdist(features, features), features.index, features.index)


def r_of(run):
    return run.table("results").set_index("statistic").estimate["r"]


def test_vegans_example(command, shared_data):
    files = [shared_data / "stats" / f"{name}.csv" for name in ("varespec", "varechem")]
    run = command("compare", *files, "--x-metric", "braycurtis")
    assert r_of(run) == pytest.approx(0.304745412697958, abs=1e-13)


def test_rows_and_columns_are_matched_by_id(compare, features, no_figures):
    shuffled = matrix(features).iloc[::-1, [3, 1, 0, 2, 7, 6, 5, 4]]
    listed = features.drop("b").rename_axis("id").reset_index()
    listed.loc[listed["id"] == "c", "u"] = np.nan
    run = compare(shuffled, listed, "--y-metric", "euclidean")
    assert r_of(run) == pytest.approx(1)
    reasons = dict(run.table("left_out").to_numpy())
    assert (reasons["b"][:9], reasons["c"][:19]) == ("is not in", "has a missing value")
    assert set(run.table("items").id) == set(IDS) - {"b", "c"}


def test_a_matrix_with_headings_from_r_is_a_matrix(compare, features, no_figures):
    renamed = np.exp(matrix(features)).add_prefix("X")
    assert r_of(compare(matrix(features), renamed, "--log-y")) == pytest.approx(1)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda m: m.mask(m == m.iloc[0, 1]), "y.csv has a NaN or infinite value: [AL, ID]"),
        (lambda m: m + np.tri(8), "y.csv is not symmetric"),
        (lambda m: m * 0 + 1, "y.csv is constant"),
        (lambda m: m.iloc[:4, :4], "too few items: 4 can be used"),
        (lambda m: m.drop(columns="c"), "'c' is not both a row and a column"),
        (lambda m: m.rename(index={"c": "b"}), "an id of its own, not 'b'"),
    ],
)
def test_a_bad_matrix_is_named(compare, features, spoil, message):
    assert message in compare(features, spoil(matrix(features)))
