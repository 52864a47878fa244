"""The built-in tagger: a small network over the words of a text that could belong to a name.

`roles` finds those words, `features` describes them and their neighbours, `network` and `priors`
class them, and `spans` joins them up. `tools/tagger` trains it. For languages that it was not
trained on, `fallback` stands in for the network.
"""

from collections.abc import Sequence

import numpy as np

from toposcope.core.ragged import bounds_of, owners_of
from toposcope.tagging.builtin import network
from toposcope.tagging.builtin.fallback import NO_LEXICON, well_known_names
from toposcope.tagging.builtin.features import describe
from toposcope.tagging.builtin.priors import with_priors
from toposcope.tagging.builtin.spans import join_spans
from toposcope.tagging.tokens import Tokens, tokenize
from toposcope.tagging.toponyms import Spans


def tag(tokens: Tokens, languages: Sequence[str]) -> Spans:
    """The toponyms of a batch of texts, each in its own language."""
    codes = sorted(set(languages))
    if len(codes) <= 1:
        return _tag(tokens, "".join(codes))
    parts, ends = [], tokens.text_bounds
    for code in codes:
        own = np.flatnonzero(np.array(languages) == code)
        spans = _tag(tokenize([tokens.text[ends[text] : ends[text + 1] - 1] for text in own]), code)
        parts.append((own[owners_of(spans.bounds)], *spans[1:]))
    text, *columns = map(np.concatenate, zip(*parts, strict=True))
    order, counts = np.argsort(text, kind="stable"), np.bincount(text, minlength=len(languages))
    return Spans(bounds_of(counts), *(column[order] for column in columns))


def _tag(tokens: Tokens, language: str) -> Spans:
    if language not in network.LANGUAGES:
        features = describe(tokens, language, NO_LEXICON)
        return join_spans(features, well_known_names(features))
    lexicon, weights = network.shipped(language)
    features = describe(tokens, language, lexicon)
    chances = with_priors(features, network.classify(features, weights), language)
    return join_spans(features, chances)
