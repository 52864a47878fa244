import pytest

from toposcope.commands.submit import split_command, submit_options
from toposcope.core.errors import InputError
from toposcope.settings import Settings
from toposcope.spark.failures import explain


def test_an_options_value_is_not_taken_for_the_job(repository):
    words = ["--name", "run", "-v", "--master=local", "run", "--conf", "job.toml"]
    options, job, arguments = split_command(words, repository / "jobs")
    assert (options, job.name, arguments) == (words[:4], "run.py", words[5:])
    with pytest.raises(InputError, match="no job 'rnu'"):
        split_command(["rnu"], repository / "jobs")


def test_the_users_properties_win_and_their_secrets_stay_in_the_file(tmp_path):
    file = tmp_path / "own.properties"
    file.write_text("# Mine\nspark.driver.memory = 5g\nspark.hadoop.secret hush\n")
    given = ["--master", "local[3]", "--properties-file", str(file)]
    options, is_local = submit_options(given, Settings())
    assert is_local
    assert "spark.master=local[3]" in options
    assert not [option for option in options if "hush" in option or "driver.memory" in option]


def test_a_stack_trace_becomes_its_cause():
    trace = "Traceback:\n  File x\ntoposcope.errors.InputError: bad row\n  here\n\n\tat org.apache"
    assert (type(explain(trace)), str(explain(trace))) == (InputError, "bad row\n  here")
    coded = "toposcope.core.errors.InputError: bad row\n SQLSTATE: 38000\n\tat org.apache"
    assert str(explain(coded)) == "bad row"
    full = "Job aborted\nCaused by: java.io.IOException: No space left on device\n\tat x"
    assert "disk is full" in str(explain(full))
