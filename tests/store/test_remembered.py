from dataclasses import replace
from pathlib import Path

import pytest

from toposcope.core.errors import InputError
from toposcope.settings import Settings, chosen_values, load_settings
from toposcope.store.remembered import recall_settings


@pytest.fixture
def night(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("own.csv", "catalogue.csv"):
        Path(name).write_text(name)
    Path("scratch").mkdir()
    state = {}

    def settings_of(**given):
        nonlocal state
        recalled = recall_settings(
            chosen_values(load_settings(None, given)), state, Path("scratch")
        )
        state = recalled.state
        return load_settings(None, recalled.values)

    return settings_of


def test_settings_hold_until_they_are_changed_or_reset(night, tmp_path):
    first = night(metadata="catalogue.csv", paths="own.csv", seed=7, sync=True, memory="3g")
    assert first.gazetteer.paths == (str(tmp_path / "own.csv"),)
    assert night(paths=[]) == replace(first, store=Settings().store, spark=Settings().spark)
    assert (night(seed=0).model.seed, night().model.seed) == (0, 0)
    assert night(paths="none").corpus == night().corpus == first.corpus
    assert night().gazetteer.paths == ()
    assert night(reset=True).corpus == night().corpus == Settings().corpus


def test_a_models_defaults_go_with_it(night):
    assert night(kind="paper").model == night().model
    assert night(kind="full") == Settings()


@pytest.mark.parametrize("key", ["corrections", "metadata"])
def test_a_small_file_is_used_until_it_is_dropped_even_if_it_is_gone(night, key):
    def file(settings):
        return settings.gazetteer.corrections or settings.corpus.metadata

    night(**{key: "own.csv"})
    Path("own.csv").write_text("edited")
    assert Path(file(night())).read_text() == "edited"
    Path("own.csv").unlink()
    assert Path(file(night())).read_text() == Path(file(night())).read_text() == "edited"
    assert file(night(**{key: "none"})) == file(night()) == ""


def test_a_remembered_gazetteer_that_is_gone_stops_the_run(night):
    night(paths="own.csv", replace=True)
    Path("own.csv").unlink()
    with pytest.raises(InputError, match=r"own\.csv, which is gone.*--gazetteer none"):
        night()
    assert night(paths="none") == Settings()
