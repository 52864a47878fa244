"""Tobler's bidimensional regression: how well one map predicts another."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.core.errors import InputError
from toposcope.stats.arguments import (
    Mapper,
    Seed,
    generator,
    p_value,
    require_choice,
    require_count,
)

KINDS = ("euclidean", "affine")
_BLOCK = 250  # Permutations in a task.


@dataclass(frozen=True)
class Bidimensional:
    """target = shift + matrix @ source. `null` holds r for each permutation."""

    r: float
    p_value: float
    kind: str
    shift: Floats = field(compare=False)
    matrix: Floats = field(compare=False)
    null: Floats = field(repr=False, compare=False)

    @property
    def r_squared(self) -> float:
        return self.r**2

    @property
    def scale(self) -> float:
        """How much the source's first axis is stretched."""
        return float(np.hypot(*self.matrix[:, 0]))

    @property
    def angle(self) -> float:
        """How far the source's first axis is turned, in degrees anticlockwise."""
        return float(np.degrees(np.arctan2(self.matrix[1, 0], self.matrix[0, 0])))

    def predict(self, source: Any) -> Floats:
        return np.asarray(source) @ self.matrix.T + self.shift


def bidimensional(
    source: Any,
    target: Any,
    kind: str = "euclidean",
    permutations: int = 9999,
    seed: Seed = 0,
    *,
    reflect: bool = False,
    mapper: Mapper = map,
) -> Bidimensional:
    """Fit one map to another, and test the fit by permuting the points (Tobler's regression).

    target = shift + matrix @ source, and r^2 is the share of the target's variance explained.

    Parameters
    ----------
    source, target : array_like, shape (n, 2)
        The same points in two maps.
    kind : {"euclidean", "affine"}
        A euclidean fit shifts, turns and scales. An affine fit is any linear map and a shift.
    permutations : int
    seed : int or numpy.random.Generator
        The same seed gives the same result.
    reflect : bool
        Whether a euclidean fit may mirror, as a map from MDS needs. Each permutation then may too.
    mapper : callable
        Works like `map`, and may share the work out. It does not change the result.

    Returns
    -------
    Bidimensional
        `r`, `p_value`, and the fit's `shift`, `matrix`, `scale` and `angle`.

    Examples
    --------
    >>> corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    >>> fit = bidimensional(corners, 2 * corners[[1, 2, 3, 0]])
    >>> round(fit.r, 6), round(fit.scale, 6), round(fit.angle, 6)
    (1.0, 2.0, 90.0)
    """
    require_choice("kind", kind, KINDS)
    require_count("permutations", permutations, 0)
    source, target = _points("source", source, kind), _points("target", target, kind)
    if len(source) != len(target):
        raise InputError(f"source has {len(source)} points, but target has {len(target)}")
    before, after = source - source.mean(axis=0), target - target.mean(axis=0)
    explain = partial(_explain, before.T @ before, kind, reflect)
    matrix, explained = explain(after.T @ before)
    spread = np.square(after).sum()
    r = float(np.sqrt(min(explained / spread, 1)))

    key = int(generator(seed).integers(2**63))
    blocks = [range(at, min(at + _BLOCK, permutations)) for at in range(0, permutations, _BLOCK)]
    crosses = [np.empty((0, 2, 2)), *mapper(partial(_crosses, before, after, key), blocks)]
    null = np.sqrt(np.clip(explain(np.concatenate(crosses))[1] / spread, 0, 1))
    shift = target.mean(axis=0) - matrix @ source.mean(axis=0)
    return Bidimensional(r, p_value(r, null), kind, shift, matrix, null)


def _points(name: str, given: Any, kind: str) -> Floats:
    points, fewest = np.asarray(given, float), 3 + KINDS.index(kind)
    if points.ndim != 2 or points.shape[1] != 2:
        raise InputError(f"{name} must have two columns, but its shape is {points.shape}")
    if len(points) < fewest:
        raise InputError(f"too few points: there are {len(points)}, and {fewest} are needed")
    if not np.isfinite(points).all():
        raise InputError(f"{name} has a NaN or infinite value")
    if not np.ptp(points, axis=0).any():
        raise InputError(f"{name} is constant: all its points are the same")
    return points


def _explain(gram: Floats, kind: str, reflect: bool, cross: Floats) -> tuple[Floats, Floats]:
    """The best matrix for each target'source in `cross`, and the sum of squares it explains."""
    if kind == "affine":
        matrix = cross @ np.linalg.pinv(gram)
    else:
        # Any 2 x 2 matrix is a scaled turn plus a scaled mirroring, and the two are orthogonal.
        turn = (cross + cross[..., ::-1, ::-1] * [[1, -1], [-1, 1]]) / 2
        mirrored = reflect & (np.linalg.det(cross) < 0)
        matrix = np.where(mirrored[..., None, None], cross - turn, turn) * 2 / np.trace(gram)
    return matrix, np.maximum((matrix * cross).sum(axis=(-2, -1)), 0)


def _crosses(source: Floats, target: Floats, key: int, numbers: range) -> Floats:
    # As complex numbers, the points are shuffled whole and in place.
    shuffled = np.tile(target[:, 0] + 1j * target[:, 1], (len(numbers), 1))
    np.random.default_rng([key, numbers.start]).permuted(shuffled, axis=1, out=shuffled)
    products = shuffled @ source
    return np.stack([products.real, products.imag], axis=1)
