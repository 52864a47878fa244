import shutil
from contextlib import suppress

import psutil
import pytest

import toposcope

pytestmark = pytest.mark.heavy

SETTINGS = {"model.shards": 2, "store.checkpoint_seconds": 0, "model.sweeps": 6}
OPTIONS = [word for pair in SETTINGS.items() for word in ("--set", "{}={}".format(*pair))]
MOMENTS = [
    "read: started",
    "tag: started",
    "join: started",
    "sample: sweep",
    "tables: started",
    "words: started",
    "maps: started",
]


def test_a_driver_killed_in_each_stage_loses_nothing(
    corpus, submit, run_job, assert_same_tables, tmp_path
):
    texts, out = shutil.copytree(corpus, tmp_path / "texts"), tmp_path / "map"
    first = run_job(texts, out, SETTINGS)
    shutil.copytree(out, tmp_path / "calm", symlinks=True)
    (texts / "new.txt").write_text("From Lisbon we sailed to Madeira.")
    arguments = "--master", "local[2]", "run", texts, "--out", out, *OPTIONS
    for moment in MOMENTS:
        job = submit(*arguments)
        assert any(moment in line for line in job.stdout), moment
        processes = [job, *job.children(recursive=True)]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        job.communicate()
        assert toposcope.open(out) == first
        assert len(first.table("documents")) == 40
    job = submit(*arguments)
    said = job.communicate()[0]
    assert job.returncode == 0, said
    assert "resumed from the checkpoint" in said
    assert not [line for line in said.splitlines() if "WARN" in line or "log level" in line]
    resumed = toposcope.open(out)
    assert resumed.manifest["reused"] == ["read", "tag", "join", "sample"]
    assert_same_tables(resumed, run_job(texts, tmp_path / "calm", SETTINGS))
    assert len(list((out / "runs").iterdir())) == 2
