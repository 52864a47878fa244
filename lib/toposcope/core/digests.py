"""Short digests, which change whenever what they were made from does."""

import ast
import hashlib
import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]


def key_of(*inputs: Any) -> str:
    """A digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:20]


@cache
def code_version(package: Path = PACKAGE) -> str:
    """A digest of the code and its word lists, without comments, docstrings or layout.

    The version number would not do, since an install from git keeps it.
    """
    trees = [ast.parse(file.read_bytes(), optimize=2) for file in sorted(package.rglob("*.py"))]
    tables = [tomllib.loads(file.read_text("utf-8")) for file in sorted(package.rglob("*.toml"))]
    return key_of([ast.dump(tree) for tree in trees], tables)
