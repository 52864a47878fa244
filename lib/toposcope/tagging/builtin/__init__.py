"""The built-in tagger: a small network over the capitalised words of a text.

`words` finds the words that could belong to a name, `features` describes them and their
neighbours, `network` and `priors` class them, and `spans` joins them up. `tools/tagger` trains it.
For languages that it was not trained on, `fallback` stands in for the network.
"""

from collections.abc import Sequence

import numpy as np

from toposcope.languages import LANGUAGES
from toposcope.tagging.builtin.fallback import well_known_names
from toposcope.tagging.builtin.features import describe
from toposcope.tagging.builtin.network import classify, shipped
from toposcope.tagging.builtin.priors import with_priors
from toposcope.tagging.builtin.spans import join_spans
from toposcope.tagging.tokens import Tokens
from toposcope.tagging.toponyms import Spans


def tag(tokens: Tokens, languages: Sequence[str]) -> Spans:
    """The toponyms of a batch of texts."""
    lexicon, weights = shipped()
    features = describe(tokens, languages, lexicon)
    chances = with_priors(features, classify(features, weights))
    trained = np.array([language in LANGUAGES for language in languages], np.bool_)
    if not trained.all():
        by_network = np.repeat(trained, np.diff(features.bounds))
        chances = np.where(by_network[:, None], chances, well_known_names(features))
    return join_spans(features, chances)
