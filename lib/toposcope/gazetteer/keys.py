"""Name keys: what the ways of writing one name have in common."""

from collections.abc import Callable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

# Letters that Unicode does not decompose into a base letter and an accent.
_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th"}
_LETTERS |= {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "ħ": "h", "ə": "e", "’": "'"}
_ACCENTS = r"[\x{2b9}-\x{36f}]"
_ASCII_SIGNS = r"[\x00-/:-`{-\x7f]+"
_REWRITES = (
    (r"^[\s_]*the[\s_]+([^\s_])", r"\1"),
    (r"(^|[\s_-])(st|sankt)[.\s_-]", r"\1saint "),
    (r"(^|[\s_-])ste[.\s_-]", r"\1sainte "),
    (r"(^|[\s_-])mt[.\s_-]+([^.\s_-])", r"\1mount \2"),
    (r"(^|[\s_-])ft[.\s_-]", r"\1fort "),
    (r"&", "and"),
)
_REWRITTEN = r"&|(^|[^a-z])(the|st|sankt|ste|mt|ft)[.\s_-]"


def name_keys(names: pa.Array | Sequence[str]) -> pa.Array:
    """Fold case, accents, spacing, punctuation, a leading "the", and St., Mt. and Ft.

    >>> name_keys(["St. Paul", "SAINT-PAUL", "the U. S.", "São Tomé"]).to_pylist()
    ['saintpaul', 'saintpaul', 'us', 'saotome']
    """
    keys = names if isinstance(names, pa.Array) else pa.array(names, pa.string())
    # Few names need the costly steps, and a GeoNames dump has tens of millions.
    keys = pc.ascii_lower(_where(_is_foreign(keys), _unaccented, keys))
    keys = _where(pc.match_substring_regex(keys, _REWRITTEN), _rewritten, keys)
    keys = pc.replace_substring_regex(keys, _ASCII_SIGNS, "")
    return _where(_is_foreign(keys), _without_signs, keys)


def _where(chosen: pa.Array, change: Callable[[pa.Array], pa.Array], names: pa.Array) -> pa.Array:
    if not chosen.true_count:
        return names
    return pc.replace_with_mask(names, chosen, change(names.filter(chosen)))


def _is_foreign(names: pa.Array) -> pa.Array:
    return pc.invert(pc.string_is_ascii(names))


def _unaccented(names: pa.Array) -> pa.Array:
    names = pc.utf8_lower(pc.utf8_normalize(names, "NFKD"))
    names = pc.replace_substring_regex(names, _ACCENTS, "")
    for letter, plain in _LETTERS.items():
        names = pc.replace_substring(names, letter, plain)
    return names


def _rewritten(names: pa.Array) -> pa.Array:
    for pattern, replacement in _REWRITES:
        names = pc.replace_substring_regex(names, pattern, replacement)
    return names


def _without_signs(names: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(names, r"[^\pL\pN\pM]+", "")


def name_of(text: str) -> str:
    """A toponym as the model's vocabulary holds it: lower case, on one line, without italics."""
    return " ".join(text.replace("_", " ").lower().split())
