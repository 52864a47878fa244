"""Name keys: what the ways of writing one name have in common."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

# Letters that Unicode does not decompose into a base letter and an accent.
_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th"}
_LETTERS |= {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "ħ": "h", "ə": "e"}
_ACCENTS = r"[\x{2b9}-\x{36f}]"
_REWRITES = (
    (r"^[^\pL\pN]*the[\s_]+(.*[\pL\pN])", r"\1"),
    (r"(^|[\s_-])(st|sankt)[.\s_-]", r"\1saint "),
    (r"(^|[\s_-])ste[.\s_-]", r"\1sainte "),
    (r"(^|[\s_-])mt[.\s_-]+(\pL)", r"\1mount \2"),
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
    foreign = pc.invert(pc.string_is_ascii(keys))
    keys = pc.ascii_lower(pc.replace_with_mask(keys, foreign, _unaccented(keys.filter(foreign))))
    # Few names need rewriting, and a GeoNames dump has tens of millions.
    special = pc.match_substring_regex(keys, _REWRITTEN)
    keys = pc.replace_with_mask(keys, special, _rewritten(keys.filter(special)))
    return pc.replace_substring_regex(keys, r"[^\pL\pN\pM]+", "")


def _unaccented(names: pa.Array) -> pa.Array:
    if len(names):
        names = pc.utf8_lower(pc.utf8_normalize(names, "NFKD"))
        names = pc.replace_substring_regex(names, _ACCENTS, "")
        for letter, plain in _LETTERS.items():
            names = pc.replace_substring(names, letter, plain)
    return names


def _rewritten(names: pa.Array) -> pa.Array:
    for pattern, replacement in _REWRITES if len(names) else ():
        names = pc.replace_substring_regex(names, pattern, replacement)
    return names


def name_of(text: str) -> str:
    """A toponym as the model's vocabulary holds it: lower case, on one line, without italics."""
    return " ".join(text.replace("_", " ").lower().split())
