import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Span
from toposcope.stages.tagging import spark_properties
from toposcope.tagging import entities
from toposcope.tagging.notes import tagging_notes
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tagger_version


def test_languages_are_detected(tag):
    texts = {
        "en": "From La Paz to El Paso",
        "de": "Wir sind mit dem Zug nach Wien gefahren.",
        "pt": "Não fomos ao Porto porque estava a chover.",
        "es": "El tren sale de la estación y llega por la noche a los pueblos del sur.",
        "fr": "Nous partons de Lyon.",
        "it": "Domani andiamo a Roma con gli amici.",
        "nl": "Wij gaan morgen naar Gent.",
        "und": "Мы приехали в Москву вечером.",
    }
    assert [row["language"] for row in tag(texts.values())] == list(texts)


def test_a_stated_language_beats_the_setting_which_beats_detection(tag):
    rows = tag([Document("a", "the end", lang="deu"), Document("b", "the end")], language="PT-br")
    assert [row["language"] for row in rows] == ["de", "pt"]


def test_given_spans_are_kept_and_marked(tag):
    text = "Kenyan runners met in Oslo."
    marked = [Document("a", text, spans=(Span(0, 6),)), Document("b", text)]

    def found(**keys):
        rows = tag(marked, tagger="given", **keys)
        return [[(t["text"], t["demonym"]) for t in row["toponyms"]] for row in rows]

    assert found() == [[("Kenyan", True)], []]
    assert found(tag_rest=True) == [[("Kenyan", True), ("Oslo", False)]] * 2


@pytest.mark.parametrize("tagger", ["spacy", "transformer", "sparknlp"])
def test_a_missing_extra_is_named(monkeypatch, tagger):
    monkeypatch.setattr(entities, "find_spec", lambda module: None)
    with pytest.raises(InputError, match=rf'pip install ".\[{tagger}\]"'):
        spark_properties(TaggingSettings(tagger))


@pytest.mark.heavy
@pytest.mark.parametrize(("tagger", "module"), [("spacy", "spacy"), ("transformer", "torch")])
def test_a_folder_without_a_model_is_refused(tag, tmp_path, tagger, module):
    pytest.importorskip(module)
    with pytest.raises(InputError, match=r"tagging\.ner_model"):
        tag(["Rome"], tagger=tagger, ner_model=str(tmp_path))


def test_the_run_says_which_languages_fell_back():
    [note] = tagging_notes({"en": 5, "fr": 4, "sv": 2, "und": 1}, TaggingSettings())
    assert note.startswith("3 documents in sv, an unknown language were tagged by the gazetteer")
    assert tagging_notes({"en": 5, "de": 1}, TaggingSettings()) == []
    assert tagging_notes({"sv": 5}, TaggingSettings("given")) == []


def test_the_version_follows_a_model_folder(tmp_path):
    settings = TaggingSettings("transformer", ner_model=str(tmp_path))
    (tmp_path / "weights").write_text("old")
    old = tagger_version(settings)
    (tmp_path / "weights").write_text("new")
    assert len({old, tagger_version(settings), tagger_version(TaggingSettings())}) == 3


@given(st.text("ab .,\n", max_size=200), st.integers(3, 40))
def test_pieces_lose_nothing(text, longest):
    cut = list(entities.pieces(text, longest))
    assert "".join(piece for _, piece in cut) == text
    assert all(text.startswith(piece, at) and len(piece) <= longest for at, piece in cut)


@pytest.mark.parametrize(
    ("entity", "name"),
    [
        ("the United States", "United States"),
        ("Kenya’s", "Kenya"),
        ("_Rome_", "Rome"),
        ("U.S.", "U.S."),
    ],
)
def test_entities_are_trimmed(entity, name):
    [(start, end, _)] = entities.toponyms_among(entity, [(0, len(entity), "GPE")])
    assert entity[start:end] == name
