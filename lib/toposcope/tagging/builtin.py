"""The built-in tagger: runs of capitalised words that the gazetteer holds."""

from collections.abc import Sequence

import numpy as np

from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.keys import name_keys
from toposcope.tagging.languages import stop_hashes
from toposcope.tagging.tokens import Shape, tokenize
from toposcope.tagging.toponyms import Found


def tag(texts: Sequence[str], languages: Sequence[str]) -> list[Found]:
    tokens = tokenize(texts)
    capital = (tokens.shape == Shape.TITLE) & ~np.isin(tokens.hash, stop_hashes("en"))
    joined = capital & np.roll(capital, 1) & (tokens.breaks < 2)
    first, last = np.flatnonzero(capital & ~joined), np.flatnonzero(capital & ~np.roll(joined, -1))
    previous = tokens.codes[tokens.start[first - 1]]
    opens = (tokens.breaks[first] == 2) | np.isin(previous, [ord(sign) for sign in '.!?"\u201c'])
    starts, ends = tokens.start[first], tokens.end[last]
    names = [tokens.text[start:end] for start, end in zip(starts, ends, strict=True)]
    owners, entries = embedded.look_up(name_keys(names))
    well_known = entries["fame"].to_numpy() > np.where(opens[owners], 40, 8)
    demonyms = set(owners[entries["match"].to_numpy() == Match.DEMONYM].tolist())
    found: list[Found] = [[] for _ in texts]
    for run in np.unique(owners[well_known]).tolist():
        text = int(np.searchsorted(tokens.text_bounds, starts[run], "right")) - 1
        offset = tokens.text_bounds[text]
        found[text].append((int(starts[run] - offset), int(ends[run] - offset), run in demonyms))
    return found
