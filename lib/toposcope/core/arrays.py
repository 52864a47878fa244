"""Array types that say what they hold. A function's docstring gives the shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Indices = NDArray[np.integer[Any]]  # Positions in another array, or numbers that name things.
type Counts = NDArray[np.integer[Any]]
type Hashes = NDArray[np.unsignedinteger[Any]]
type Flags = NDArray[np.integer[Any]]  # Bits, or the members of an enumeration.
type Mask = NDArray[np.bool_]
type Strings = NDArray[np.object_]
type Shapes = NDArray[np.object_]  # Shapely geometries.
