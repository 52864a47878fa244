import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist


@pytest.fixture(scope="session")
def expected(shared_data):
    """Values from R, by data set and quantity."""
    rows = pd.read_csv(shared_data / "stats" / "expected.csv").itertuples()
    return {(row.dataset, row.quantity): row.value for row in rows}


@pytest.fixture
def related():
    """Three distance matrices that have some dimensions in common."""

    def make(size, seed=0):
        items = np.random.default_rng(seed).normal(size=(size, 4))
        return [cdist(items[:, at : at + 2], items[:, at : at + 2]) for at in range(3)]

    return make


@pytest.fixture
def backwards():
    """A mapper that runs its tasks in another order."""
    return lambda function, tasks: [function(task) for task in tasks[::-1]][::-1]
