import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.gazetteer.keys import name_keys, name_of

WORDS = st.lists(st.text("abcdeéèñöøłçšžαβγ", min_size=1, max_size=8), min_size=1, max_size=4)


@given(WORDS, st.sampled_from([" ", "-", "\r\n", "\u00a0", "_ _"]))
def test_case_spacing_and_composition_do_not_change_a_key(words, space):
    name = " ".join(words)
    forms = [
        name,
        name.upper(),
        name.title(),
        space.join(words),
        unicodedata.normalize("NFD", name),
    ]
    assert len(set(name_keys([*forms, f"The {name}", name_of(forms[3])]).to_pylist())) == 1


@given(st.lists(st.text(), max_size=5))
def test_a_key_depends_on_its_own_name_alone(names):
    assert name_keys(names).to_pylist() == [name_keys([name])[0].as_py() for name in names]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("St Albans", "Saint-Albans"),
        ("Mt. Isa", "Mount Isa"),
        ("Ft Worth", "Fort Worth"),
        ("Gießen", "GIESSEN"),
        ("Łódź", "Lodz"),
        ("İzmir", "Izmir"),
        ("Hawaiʻi", "Hawai'i"),
        ("Trinidad & Tobago", "Trinidad and Tobago"),
    ],
)
def test_ways_of_writing_one_name(one, other):
    assert name_keys([one]) == name_keys([other])


def test_different_names_stay_different():
    keys = name_keys(["The", "Thebes", "Bes", "Mt.", "Mount", "Москва", "北京"]).to_pylist()
    assert all(keys)
    assert len(set(keys)) == len(keys)
