import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from toposcope.resolver.groups import CROWDED, sections_of
from toposcope.resolver.shards import build_shard

PIECES = [
    "word ",
    "Word. ",
    "\n\n",
    "[San\r\nJosé]",
    "[🦉]",
    "北京",
    ", ",
    "1870 ",
    "_",
    "the ",
    "İ",
]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=120).map("".join), min_size=1, max_size=4
)


@given(TEXTS)
def test_passages_tile_each_text_and_hold_their_mentions_whole(tagged_of, texts):
    tagged = tagged_of(texts)
    shard = build_shard(0, tagged, 10)
    passages, mentions = shard.passages.to_pandas(), shard.mentions.to_pandas()
    for doc, text in enumerate(tagged["text"].to_pylist()):
        own = passages[passages.doc == doc]
        assert [0, *own.end_char] == [*own.start_char, len(text)]
    holding = passages.iloc[mentions.passage].reset_index(drop=True)
    assert (holding.doc == mentions.doc).all()
    assert (holding.start_char <= mentions.start_char).all()
    assert (holding.end_char >= mentions.end_char).all()
    assert shard.words.take(mentions.word.to_numpy()).to_pylist() == mentions.name.tolist()


def test_the_order_of_arrival_makes_no_difference(tagged_of):
    tagged = tagged_of(["Gulls at [Hull] in the rain.", "Rain and the [Hull] gulls.", "Nothing."])
    one, other = build_shard(0, tagged, 250), build_shard(0, tagged.take([2, 0, 1]), 250)
    assert one.words.to_pylist() == other.words.to_pylist() == ["gulls", "rain", "hull"]
    assert all(map(np.array_equal, one.tokens, other.tokens, strict=True))


def test_only_a_list_of_different_names_makes_sections_shorter(tagged_of):
    def sections(names):
        shard = build_shard(0, tagged_of([", ".join(f"[Zed{name}]" for name in names)]), 100)
        return np.bincount(sections_of(shard)[shard.column("passage")])

    assert sections(range(3200)).max() <= CROWDED
    assert sections([1, 2] * 1600).tolist() == [1600, 1600]
