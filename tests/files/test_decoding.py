import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from toposcope.core.errors import InputError
from toposcope.files.decoding import decode_text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("“'Yes.'")
@example("Down the valley of the Gûûl to Trondheim, the BEAU IDÉAL of a town.")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_written_however_odd_it_looks(encoding, text):
    assert decode_text(text.encode(encoding)) == text


def test_text_that_only_passes_for_windows_1252_is_refused():
    assert decode_text("«IRMÃ» é a irmã de João, à mão".encode("cp1252")).startswith("«IRMÃ»")
    for data in "São Tomé, Köln".encode() + b"\xe9", "Москва и Казань".encode("cp1251"):
        with pytest.raises(InputError, match="save it as UTF-8"):
            decode_text(data)


def test_english_that_ends_in_another_code_page_is_refused():
    english, greek = "We took the morning train. " * 500, "Από την Αθήνα στη Σπάρτη. " * 500
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode_text((english + greek).encode("cp1253"))
