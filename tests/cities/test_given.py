import gzip
import struct
import zipfile

import numpy as np
import pandas as pd
import pytest

from toposcope.cities.city import kept, left_out
from toposcope.cities.given import fasttext, word_files
from toposcope.cities.given.tables import read_vector_table, with_vectors
from toposcope.cities.given.word_files import read_word_file
from toposcope.cities.lists import cities_of
from toposcope.core.errors import InputError
from toposcope.files.spreadsheets import Row

WORDS = ["the", "buffalo", "Chicago,", "/en/new_york", "Buffalo", "chicago", "Saint_Louis"]
VECTORS = np.arange(21, dtype="<f4").reshape(7, 3) + 0.5
FOUND = {"New York City": 3, "Chicago": 5, "St. Louis": 6, "Buffalo": 4}


def text(words=WORDS, end="\n"):
    lines = (" ".join([word, *map(str, row)]) for word, row in zip(words, VECTORS, strict=False))
    return "".join(line + end for line in lines).encode()


def binary(end):
    rows = zip(WORDS, VECTORS, strict=True)
    return b"7 3\n" + b"".join(word.encode() + b" " + row.tobytes() + end for word, row in rows)


def fasttext_model(buckets=0, longest=0):
    head = struct.pack("<14id", 793712314, 12, 3, *[1] * 6, 1, buckets, 3, longest, 1, 0.0)
    words = b"".join(word.encode() + struct.pack("<xqb", 5, 0) for word in WORDS)
    rows = np.vstack([VECTORS, np.zeros((buckets, 3))]).astype("<f4")
    matrix = struct.pack("<?2q", False, *rows.shape) + rows.tobytes()
    return head + struct.pack("<3i2q", 7, 7, 0, 35, -1) + words + matrix


FILES = {
    "glove.txt": text(),
    "windows.txt": b"\xef\xbb\xbf" + text(end="\r\n") + b"\r\n",
    "spaces.txt": text([". . .", "Chicago 7", *WORDS[2:6], "Saint Louis"]),
    "fasttext.vec": b"7 3\n" + text(end=" \n"),
    "word2vec.bin": binary(b"\n"),
    "packed.bin": binary(b""),
    "word2vec.bin.gz": gzip.compress(binary(b"\n")),
    "fasttext.bin": fasttext_model(),
    "fasttext.bin.gz": gzip.compress(fasttext_model()),
}


def vectors_of(listed):
    return {city.name: city.vector.tolist() for city in kept(listed)}


@pytest.fixture
def read(tmp_path, us_cities):
    def read_data(data, name="vectors.txt", cities=us_cities, average_words=False):
        (tmp_path / name).write_bytes(data)
        return read_word_file(str(tmp_path / name), cities, average_words)

    return read_data


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_vectors(read, name, monkeypatch):
    monkeypatch.setattr(word_files, "_CHUNK", 50)
    listed = read(FILES[name], name)
    assert vectors_of(listed) == {city: VECTORS[row].tolist() for city, row in FOUND.items()}
    assert [entry.reason for entry in left_out(listed)] == ["has no vector"] * 96
    assert listed[0].frequency == 1 / 4


def test_a_zip_of_one_file_is_read(tmp_path, us_cities):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("glove.txt", text())
    assert len(kept(read_word_file(str(tmp_path / "glove.zip"), us_cities, False))) == 4


def test_fasttext_averages_in_the_n_grams(read):
    assert 0xE40C292C in fasttext._hashes("a", 1, 1)  # FNV-1a's published value.
    chicago = vectors_of(read(fasttext_model(buckets=11, longest=3)))["Chicago"]
    assert chicago == pytest.approx(VECTORS[5] / 8)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (binary(b"")[:-3], "cut short: it has 6 of its 7 words"),
        (b"9 3\n" + text(), "cut short: it has 7 of its 9 words"),
        (fasttext_model()[:-5], "cut short"),
        (text() + b"Houston 1.0 2.0\n", "'Houston 1.0 2.0.*does not have 3 numbers"),
        (text() + b"Houston 1.0 2.0 3.0 4.0\n", "does not have 3 numbers"),
        (b"Call me Ishmael.\n", "does not begin as word2vec"),
        (b"", "does not begin as word2vec"),
    ],
)
def test_a_damaged_file_is_named(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_a_shared_name_serves_one_city_unless_the_state_is_there(read):
    names = ["Portland, ME", "Portland, OR", "Columbus, GA", "Columbus, OH", "Los Angeles"]
    cities = cities_of([Row("", {"name": name}) for name in names])
    data = text(["Portland", "/en/columbus_georgia", "Columbus", "Los", "Angeles"])
    maine, oregon, georgia, ohio, angeles = read(data, cities=cities)
    assert maine.reason == "shares its name, and so its vector, with Portland, Oregon"
    assert oregon.note == "its vector also stands for Portland, Maine"
    assert (georgia.word, ohio.word) == ("/en/columbus_georgia", "Columbus")
    assert angeles.reason == "has no vector"
    averaged = read(data, cities=cities, average_words=True)
    assert averaged[4].vector == pytest.approx(VECTORS[3:5].mean(axis=0))
    assert averaged[0] == maine


@pytest.mark.parametrize("form", ["csv", "german", "index", "columns", "lists"])
def test_every_table_gives_the_same_vectors(tmp_path, us_cities, form):
    frame = pd.DataFrame(VECTORS, WORDS, ["d0", "d1", "d2"]).assign(row=7)
    path = tmp_path / ("v.csv" if form in ("csv", "german") else "v.parquet")
    {
        "csv": lambda: frame.to_csv(path),
        "german": lambda: path.write_text("Vektoren\n\n" + frame.to_csv(sep=";", decimal=",")),
        "index": lambda: frame.to_parquet(path),
        "columns": lambda: frame.assign(City=WORDS).to_parquet(path, index=False),
        "lists": lambda: pd.DataFrame({"embedding": list(VECTORS), "word": WORDS}).to_parquet(path),
    }[form]()
    listed = with_vectors(read_vector_table(str(path)), us_cities, False)
    assert vectors_of(listed) == {city: VECTORS[row].tolist() for city, row in FOUND.items()}
