import os
import shutil
import signal
import subprocess
import sys
import time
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


@pytest.mark.parametrize("moment", ["tag: started", "tables: started"])
def test_ctrl_c_ends_a_run_with_one_line(corpus, tmp_path, moment):
    command = [sys.executable, "-m", "toposcope", "run", corpus, "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as job:
        assert any(moment in line for line in job.stderr)
        time.sleep(0.3)  # So that it is waiting for Spark.
        os.killpg(job.pid, signal.SIGINT)  # As a terminal does.
        said = [line for line in job.stderr if not line[0].isdigit()]
    assert (job.returncode, said) == (130, ["toposcope: interrupted\n"])
    assert not list((tmp_path / "runs").iterdir())


# The stored collection, on a disk with $2 kB to spare. What the run leaves there is copied back.
ON_A_SMALL_DISK = """
mkdir -p disk
mount -t tmpfs -o size=64m none disk
cp -a map disk
mount -o remount,size=$(($(df -k --output=used disk | tail -1) + $2))k disk
"$1" -m toposcope run texts --out disk/map $3 || status=$?
rm -r map; cp -a disk/map .; exit $status
"""


def test_a_full_disk_loses_nothing(corpus, with_own_mounts, run_job, assert_same_tables, tmp_path):
    texts, out = shutil.copytree(corpus, tmp_path / "texts"), tmp_path / "map"
    first = run_job(texts, out, SETTINGS)
    shutil.copytree(out, tmp_path / "calm", symlinks=True)
    (texts / "new.txt").write_text("From Lisbon we sailed to Madeira.")
    stages = []
    for spare in (24, 200, 400):
        done = with_own_mounts(
            ON_A_SMALL_DISK, sys.executable, spare, " ".join(OPTIONS), cwd=tmp_path
        )
        assert done.returncode == 1, done.stderr
        *progress, error = done.stderr.splitlines()
        assert "No space left on device" in error
        assert "Traceback" not in done.stderr
        assert toposcope.open(out) == first
        assert_same_tables(first, toposcope.open(tmp_path / "calm"))
        stages.append(progress[-1].split()[2])
    assert len(set(stages)) == 3, stages
    assert_same_tables(run_job(texts, out, SETTINGS), run_job(texts, tmp_path / "calm", SETTINGS))
