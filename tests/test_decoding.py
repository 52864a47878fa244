import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from toposcope.decoding import decode_text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("“'Yes.'")
@example("Down the valley of the Gûûl to Trondheim, the BEAU IDÉAL of a town.")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_written_however_odd_it_looks(encoding, text):
    assert decode_text(text.encode(encoding)) == text
