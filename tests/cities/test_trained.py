"""A made-up corpus: towns lie along a line, and each has the words of the land around it."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from toposcope import stats
from toposcope.cities.trained.blocks import Block
from toposcope.cities.trained.regions import held_out_vectors, shuffled
from toposcope.cities.trained.text import passages_of
from toposcope.store.runs import new_run

TOWNS, PASSAGES, LENGTH = 12, 480, 20
APART = abs(np.arange(TOWNS) - np.arange(TOWNS)[:, None])


def local_words(random, town):
    return np.clip(random.normal(10 * town + 30, 15, (len(town), LENGTH)[::-1]).T, 0, 169).astype(
        int
    )


def block_of(town, words, cells):
    """Each passage names its town and the next, and is set in its town's region."""
    word = np.column_stack([town, np.minimum(town + 1, TOWNS - 1), words + TOWNS])
    word = np.roll(word, LENGTH // 2, axis=1).ravel()
    regions = sparse.csr_array((np.ones(PASSAGES), (np.arange(PASSAGES), cells)))
    passage = np.repeat(np.arange(PASSAGES), LENGTH + 2)
    return Block(0, (PASSAGES, word.max() + 1), passage, word, word < TOWNS, regions)


def r_of(block):
    vectors = held_out_vectors(np.arange(TOWNS), 10, lambda function: function(block))
    return stats.mantel(cdist(vectors, vectors, "cosine"), APART, 0).r


def test_region_vectors_find_geography_only_where_the_words_have_some():
    random, town = np.random.default_rng(0), np.arange(PASSAGES) % TOWNS
    real = block_of(town, local_words(random, town), town // 2)
    assert r_of(real) > 0.6
    assert abs(np.mean([r_of(shuffled(seed, real)) for seed in range(20)])) < 0.1
    # Rare words are the ones that take on the regions of the name beside them.
    rare = [
        block_of(town, random.integers(3000, size=(PASSAGES, LENGTH)), town // 2) for _ in range(20)
    ]
    assert abs(np.mean([r_of(block) for block in rare])) < 0.1


def test_two_portlands_are_two_tokens():
    text = "Rain in Portland. Cod in Portland and New York, 1851."
    spans = [(8, 16, 7), (25, 33, 9), (38, 46, 0)]
    mentions = [dict(zip(("start_char", "end_char", "place_id"), s, strict=True)) for s in spans]
    row = {"doc_id": "a", "text": text, "lang": "en", "mentions": mentions, "passages": [0, 18]}
    (found,) = passages_of({7: 0, 9: 1}, pa.RecordBatch.from_pylist([row]))
    assert found["is_toponym"].to_pylist() == [[False, True], [False, True, True]]
    assert [tokens[1] for tokens in found["tokens"].to_pylist()] == [0, 1]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """A published run in which every town is called Portland."""
    random, town = np.random.default_rng(0), np.arange(PASSAGES) % TOWNS
    spelled = [f"q{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(170)]
    halves = [[spelled[word] for word in words] for words in local_words(random, town)]
    texts = [" ".join([*words[:10], "Portland", *words[10:]]) for words in halves]
    ids = {"doc_id": [str(number) for number in range(PASSAGES)]}

    def every(value):
        return pa.array([value] * PASSAGES, pa.int32() if type(value) is int else None)

    places = {
        "place_id": -1 - np.arange(TOWNS),
        "lat": np.zeros(TOWNS),
        "lon": 3.0 * np.arange(TOWNS),
    }
    same = {"name": "Portland", "kind": "town", "country": "", "mentions": PASSAGES // TOWNS}
    span = {"start_char": every(40), "end_char": every(48), "demonym": every(False)}
    tables = {
        "documents": ids | {"text": texts, "lang": every("en")},
        "mentions": ids | span | {"place_id": -1 - town},
        "passages": ids | {"start_char": every(0)},
        "passage_regions": ids | {"start_char": every(0), "cell": town // 2, "share": every(1.0)},
        "places": places | {name: [value] * TOWNS for name, value in same.items()},
    }
    folder = tmp_path_factory.mktemp("corpus")
    with new_run(folder) as draft:
        for name, columns in tables.items():
            draft.write_arrow(name, pa.table(columns))
        draft.publish({})
    return folder


@pytest.mark.parametrize("kind", ["lsa", "word2vec", "regions"])
def test_each_kind_finds_the_line(command, corpus, spark, no_figures, kind):
    options = "--set", "dimensions=6", "--set", "epochs=5"
    run = command("cities", "--vectors", kind, "--from", corpus, *options)
    results = run.table("results").set_index("statistic")
    assert run.manifest["counts"] == {"cities": TOWNS, "left_out": 0}
    assert results.estimate["r"] > 0.6
    assert ("baseline_r" in results.index) == (kind == "regions")
    assert ("Shuffled text gives" in run.manifest["sentence"]) == (kind == "regions")


def test_cities_that_the_corpus_lacks_are_listed(command, corpus):
    message = command("cities", "--vectors", "lsa", "--from", corpus, "--country", "US")
    assert "New York City, New York: 0 mentions in the corpus, of 5 needed" in message
