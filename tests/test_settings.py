import pytest

from toposcope.core.errors import InputError
from toposcope.settings import load_settings


def test_the_command_line_wins_over_the_file_and_the_file_over_the_defaults(tmp_path):
    file = tmp_path / "job.toml"
    file.write_text('[model]\nkind = "Paper"\nseed = 1\n[gazetteer]\ncell_degrees = 1\n', "utf-16")
    settings = load_settings(file, {"model.seed": "7", "tag-rest": "True", "paths": "a.csv"})
    assert (settings.model.kind, settings.model.seed, settings.model.alpha) == ("paper", 7, 1)
    assert settings.gazetteer.grid.rows == 180
    assert settings.tagging.tag_rest is True
    assert settings.gazetteer.paths == ("a.csv",)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("model.sweps", "5", "did you mean model.sweeps"),
        ("modle.seed", "5", "did you mean model.seed"),
        ("model.cell_degrees", "5", "did you mean gazetteer.cell_degrees"),
        ("model.sweeps", "many", "model.sweeps must be a whole number"),
        ("model.sweeps", True, "model.sweeps must be a whole number"),
        ("model.shards", "-1", "model.shards must lie between"),
        ("model.kind", "best", "one of full, paper"),
        ("gazetteer.replace", "true", "needs a gazetteer"),
    ],
)
def test_a_mistake_is_named(key, value, message):
    with pytest.raises(InputError, match=message):
        load_settings(None, {key: value})


def test_a_missing_or_broken_file_is_named(tmp_path):
    with pytest.raises(InputError, match="cannot read the settings file"):
        load_settings(tmp_path / "job.toml")
    (tmp_path / "job.toml").write_text("[model\n")
    with pytest.raises(InputError, match=r"not valid TOML.*line 1"):
        load_settings(tmp_path / "job.toml")
