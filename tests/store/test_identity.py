"""The rule that says which document is which, over nights that are simulated with no Spark."""

import random
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.store.identity import Version, identify
from toposcope.store.sketches import sketch_of


def story(number, revision=0):
    draw = random.Random(number)
    return " ".join(f"w{draw.randrange(5000)}" for _ in range(40)) + " More." * revision


A, B, C, D = map(story, range(4))
A2 = story(0, 1)


class Collection:
    """A file is a text, a list of rows without ids, or a dict of rows by id."""

    def __init__(self):
        self.stored, self.texts, self.clock, self.times = {}, {}, 0, {}

    def night(self, files, root="/data", sync=False):
        read = {}
        for source, content in files.items():
            self.clock += 1
            time = self.times.setdefault((root, source, str(content)), self.clock)
            if isinstance(content, list):
                content = {f"{source}#{n}": text for n, text in enumerate(content, start=1)}
            rows = content if isinstance(content, dict) else {source: content}
            for at, (name, text) in enumerate(rows.items()):
                where = f"{source} {at}", name, source, f"{root}/{source}"
                facts = zlib.crc32(text.encode()), 0, sketch_of(text), time, str(time), at
                read[Version(*where, *facts)] = text
        self.found = identify(self.stored.values(), read, sync)
        assert identify([*self.stored.values()][::-1], [*read][::-1], sync) == self.found
        assert len(set(self.found.doc_ids.values())) == len(self.found.doc_ids)
        if sync:
            self.stored, self.texts = {}, {}
        for version, text in read.items():
            if doc_id := self.found.doc_ids.get(version.key):
                self.stored[doc_id], self.texts[doc_id] = replace(version, key=doc_id), text
        return dict(self.texts)


@pytest.fixture
def collection():
    return Collection()


def test_rows_without_ids_are_known_by_their_text(collection):
    assert collection.night({"today.jsonl": [A, B]}) == {"today.jsonl#1": A, "today.jsonl#2": B}
    texts = collection.night({"today.jsonl": [C, A, A2]})
    assert (texts["today.jsonl#1"], texts["today.jsonl#2"]) == (A, B)
    assert sorted(texts.values()) == sorted([A, B, C, A2])
    assert not collection.found.clashes


def test_a_row_that_is_only_read_differently_stays_the_same_document(collection):
    collection.night({"a.csv": [A]})
    (old,) = collection.stored.values()
    assert identify([old], [replace(old, key="new", text_hash=1)]).doc_ids == {"new": "a.csv#1"}


@pytest.mark.parametrize(
    "nights",
    [
        [{"wire-04.csv": {"1": A, "2": B}}, {"wire-05.csv": {"1": C, "2": D}}],
        [{"wire-04.csv": {"1": A, "2": B}, "wire-05.csv": {"1": C, "2": D}}],
        [{"wire.csv": {"1": A, "2": B}}, {"wire.csv": {"1": C, "2": D}}],
    ],
)
def test_unrelated_texts_that_share_an_id_are_both_kept(collection, nights):
    for files in nights:
        texts = collection.night(files)
    assert (texts["1"], texts["2"], sorted(texts.values())) == (A, B, sorted([A, B, C, D]))
    assert [version.read_id for version in collection.found.clashes] == ["1", "2"]
    assert (collection.night(nights[-1]), collection.found.clashes) == (texts, [])


def test_a_few_common_words_do_not_make_a_short_text_a_version_of_a_long_one(collection):
    collection.night({"a.csv": {"1": f"{A} at the end of the day {B}"}})
    assert len(collection.night({"b.csv": {"1": "The end of the war."}})) == 2


def test_an_edit_stays_an_edit_however_large(collection):
    collection.night({"a.csv": {"1": A, "2": B}, "b.txt": C})
    texts = collection.night({"a.csv": {"1": A2, "2": D}, "b.txt": "Nothing like it."})
    assert texts == {"1": A2, "2": D, "b.txt": "Nothing like it."}


def test_with_sync_the_ids_of_removed_documents_are_free(collection):
    collection.night({"wire.csv": {"1": A, "2": B}})
    assert collection.night({"wire.csv": {"1": C, "2": D}}, sync=True) == {"1": C, "2": D}


@pytest.mark.parametrize(
    ("older", "newer"),
    [("2026-01-04/a.jsonl", "2026-01-05/a.jsonl"), ("2025/12/a.csv", "2026/01/a.csv")],
)
def test_the_newest_version_wins_whichever_was_copied_last(collection, older, newer):
    both = {newer: {"x": A2}, older: {"x": A}}
    assert collection.night(both) == collection.night(both) == {"x": A2}
    assert [version.source for version in collection.found.superseded] == [older]
    assert collection.night({older: {"x": A}}) == {"x": A2}
    assert collection.night({older: {"x": A}}, sync=True) == {"x": A}
    assert collection.night(both) == {"x": A2}


def test_a_new_dump_edits_the_last_one_and_an_old_dump_does_not(collection):
    collection.night({"wiki-20260101.xml": {"a": A, "b": B, "c": C}})
    latest = {"a": A2, "b": B, "c": C}
    assert collection.night({"wiki-20260201.xml": latest}) == latest
    assert collection.night({"wiki-20260101.xml": {"a": A, "b": B, "c": C}}) == latest
    assert collection.night({"wiki-20260301.xml": latest}) == latest
    assert collection.night({"wiki-20260401.xml": latest | {"c": D}}) == latest | {"c": D}


def test_without_dates_the_later_file_wins(collection):
    assert collection.night({"z.csv": {"x": A}, "a.csv": {"x": A2}}) == {"x": A2}


@pytest.mark.parametrize("released", [False, True])
def test_documents_follow_a_renamed_folder_even_if_they_were_edited(collection, released):
    collection.night({"books/a.txt": A, "books/in/b.txt": B, "books/c.csv": [C]})
    if released:
        stored = collection.stored.items()
        collection.stored = {k: replace(v, path=v.source, modified=0, stamp="") for k, v in stored}
    texts = collection.night({"shelf/a.txt": A2, "shelf/in/b.txt": B, "shelf/c.csv": [C]})
    assert texts == {"books/a.txt": A2, "books/in/b.txt": B, "books/c.csv#1": C}


def test_a_file_is_the_same_through_any_argument(collection):
    collection.night({"books/a.txt": A})
    assert collection.night({"a.txt": B}, root="/data/books") == {"books/a.txt": B}


def test_another_folder_of_the_same_name_replaces_nothing(collection):
    collection.night({"diary/jan.txt": A}, root="/1850")
    texts = collection.night({"diary/jan.txt": A2}, root="/1851")
    assert (texts["diary/jan.txt"], len(texts)) == (A, 2)


def test_a_copy_is_a_document_of_its_own(collection):
    collection.night({"a.txt": A})
    assert collection.night({"a.txt": A2, "backup.txt": A}) == {"a.txt": A2, "backup.txt": A}


STORIES = st.integers(0, 30).map(story)
FILES = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["a/x.txt", "b/x.txt"], STORIES),
        **dict.fromkeys(["a/t.csv", "b/t.csv"], st.lists(STORIES, max_size=4)),
        **dict.fromkeys(["a/i.csv", "b/j.csv"], st.dictionaries(st.sampled_from("123"), STORIES)),
    },
)


@given(st.lists(FILES, min_size=1, max_size=4), st.booleans())
def test_all_that_is_read_is_stored_and_a_repeated_night_changes_nothing(nights, sync):
    collection = Collection()
    for files in nights:
        before = dict(collection.stored), dict(collection.texts)
        texts = collection.night(files, sync=sync)
        for content in files.values():
            rows = content.values() if isinstance(content, dict) else content
            assert set([content] if isinstance(content, str) else rows) <= set(texts.values())
        for doc_id, old in before[0].items():
            assert sync or old.kind != "row" or texts[doc_id] == before[1][doc_id]
        assert collection.night(files, sync=sync) == texts
