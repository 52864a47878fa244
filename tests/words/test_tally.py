import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from toposcope.files.locations import Location
from toposcope.tagging.tokens import Shape, tokenize
from toposcope.words.keeping import Tallied, read_tally, write_tally
from toposcope.words.spelling import find_phrase, words_of
from toposcope.words.tally import ONE, merge_tallies, negated, regrouped, tally_documents

CELLS = np.array([7, 9])
DOCUMENTS = pa.table(
    {
        "text": ["tea tea in New York. tea with Jim", "rum and tea", ""],
        "language": ["en"] * 3,
        "mentions": [[{"start_char": 11, "end_char": 19, "text": "New York"}], None, None],
        "passages": [[{"start_char": 0}, {"start_char": 21}], *[[{"start_char": 0}]] * 2],
        "shares": [
            [
                {"start_char": 0, "cell": 7, "share": 0.75},
                {"start_char": 0, "cell": 9, "share": 0.25},
                {"start_char": 21, "cell": 9, "share": 1.0},
            ],
            [{"start_char": 0, "cell": 7, "share": 1.0}],
            None,
        ],
    }
)


def tally_in(rows):
    return merge_tallies((tally_documents(b, CELLS) for b in DOCUMENTS.to_batches(rows)), 2)


def test_a_passage_shares_one_use_of_a_word_among_its_regions():
    tally = tally_in(3)
    words = tally.words.to_pylist()
    assert words == ["jim", "new", "new york", "rum", "tea", "york"]
    tea = words.index("tea")
    assert [tally.total(name)[tea] for name in ("count", "passages", "documents")] == [4, 3, 2]
    assert (tally.uses.toarray()[tea] / ONE).tolist() == [1.75, 1.25]
    assert tally.total("capitals").tolist() == [1, 0, 0, 0, 0, 0]


def test_batches_make_no_difference():
    whole, parts = tally_in(3), tally_in(1)
    assert (whole.totals == parts.totals).all()
    assert (whole.uses != parts.uses).nnz == (whole.damped_uses != parts.damped_uses).nnz == 0


def test_documents_leave_a_tally_without_a_trace():
    first, *rest = (tally_documents(batch, CELLS) for batch in DOCUMENTS.to_batches(1))
    left, expected = merge_tallies([tally_in(3), negated(first)], 2), merge_tallies(rest, 2)
    assert left.words.to_pylist() == ["rum", "tea"]
    assert (left.totals == expected.totals).all()
    assert (left.uses != expected.uses).nnz == (left.damped_uses != expected.damped_uses).nnz == 0
    assert regrouped(left, CELLS, np.array([3, 7])).uses.toarray().tolist() == [[0, ONE]] * 2


def test_a_stored_tally_is_read_whole(tmp_path):
    tally = tally_in(3)
    write_tally(Tallied(tally, CELLS), Location.of(tmp_path))
    read, cells = read_tally(Location.of(tmp_path))
    assert (read.words, cells.tolist()) == (tally.words, [7, 9])
    assert (read.totals == tally.totals).all()
    assert (read.uses != tally.uses).nnz == (read.damped_uses != tally.damped_uses).nnz == 0


@given(st.text("aBİΣé\u0301हि東京가 _-'.\n7"))
def test_queries_split_words_as_the_tokenizer_does(text):
    tokens = tokenize([text])
    lower = tokens.codes.tobytes().decode("utf-32-le")
    spans = zip(tokens.start, tokens.end, tokens.shape, strict=True)
    assert words_of(text) == [lower[a:b] for a, b, shape in spans if shape != Shape.SIGN]


def test_a_phrase_is_found_as_whole_words():
    text = "Ice axe, nice axe, ICE-\naxe, ice axes, iceaxe, ice. Axe"
    assert [text[a:b] for a, b in find_phrase("ice axe", text)] == ["Ice axe", "ICE-\naxe"]


def test_what_a_long_document_uses_everywhere_counts_for_less():
    pages = ["dearest camel "] * 8 + ["dearest reef  "] * 8
    starts = [{"start_char": 14 * at} for at in range(16)]
    shares = [start | {"cell": 7 + 2 * (at >= 8), "share": 1.0} for at, start in enumerate(starts)]
    book = {"text": "".join(pages), "language": "en", "passages": starts, "shares": shares}
    tally = tally_documents(pa.RecordBatch.from_pylist([book], DOCUMENTS.schema), CELLS)
    dearest, camel = (tally.words.to_pylist().index(word) for word in ("dearest", "camel"))
    assert tally.uses[dearest, 0] == tally.uses[camel, 0]
    assert tally.damped_uses[dearest, 0] < 0.6 * tally.damped_uses[camel, 0]
