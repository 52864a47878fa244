"""How far a file may expand and nest."""

from toposcope.core.errors import InputError

MAX_DEPTH = 256  # Of elements in XML, and of lists and objects in JSON.
MAX_EXPANSION = 200  # Prose compresses about 4 times, and a wiki's full history about 25.


def check_expansion(expanded: int, compressed: int, allowance: int) -> None:
    """Any file may expand to `allowance` bytes."""
    if expanded > max(allowance, MAX_EXPANSION * compressed):
        raise InputError(
            f"it decompresses to more than {allowance // 1_000_000} MB and more than "
            f"{MAX_EXPANSION} times its size, which is the limit"
        )


def check_depth(depth: int, limit: int = MAX_DEPTH) -> None:
    if depth > limit:
        raise InputError(f"it is nested deeper than the limit of {limit:,} levels")
