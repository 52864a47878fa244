import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from toposcope.core.errors import InputError
from toposcope.files.decoding import decode_text, find_encoding


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("“'Yes.'")
@example("Down the valley of the Gûûl to Trondheim, the BEAU IDÉAL of a town.")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_written_however_odd_it_looks(encoding, text):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Z Łodzi pojechaliśmy pociągiem do Świnoujścia, a później do Gdańska."),
        ("cp1251", "Москва и Казань"),
        ("cp1252", "«IRMÃ» é a irmã de João, à mão"),
        ("cp1253", "We took the morning train. " * 500 + "Από την Αθήνα στη Σπάρτη. " * 500),
        ("cp1254", "Sabah İstanbul'dan çıktık ve akşam Tekirdağ'a ulaştık."),
        ("cp1255", "יצאנו בבוקר מטבריה והגענו בערב לצפת"),
        ("utf-16-le", "We left Köln by the morning train."),
    ],
    ids=lambda value: value[:9],
)
def test_code_pages_are_detected(encoding, text):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "head", ['<?xml version="1.0" encoding="KOI8-R"?>', "<meta charset=koi8-r>"]
)
def test_a_declared_encoding_is_honoured_and_a_named_one_overrules_the_detection(head):
    assert find_encoding(f"{head}<p>Тверь".encode("koi8-r"), "cp1251") == "koi8-r"
    assert find_encoding("<p>Тверь".encode("koi8-r"), "koi8-r") == "koi8-r"


def test_bytes_that_the_encoding_lacks_are_refused():
    with pytest.raises(InputError, match=r"not text in utf-8; .* --encoding"):
        decode_text("São Tomé, Köln".encode() + b"\xe9")


@pytest.mark.xfail(strict=True, reason="chardet takes it for a Windows code page")
@pytest.mark.parametrize("data", ["São Tomé".encode("mac_roman"), "São Tomé".encode() + b"\xe9 "])
def test_mac_roman_and_damaged_utf_8_are_refused(data):
    with pytest.raises(InputError):
        decode_text(data)
