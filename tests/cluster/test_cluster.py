import os
import shutil
from contextlib import suppress

import psutil
import pytest
from pyarrow import fs

from toposcope.core.errors import InputError
from toposcope.files.locations import Location
from toposcope.spark.environment import shipping_properties
from toposcope.store.reading import open_run

pytestmark = pytest.mark.heavy

SETTINGS = {"model.shards": 4, "model.sweeps": 10, "model.seed": 5}
OPTIONS = [word for pair in SETTINGS.items() for word in ("--set", "{}={}".format(*pair))]


def test_a_cluster_on_s3_gives_the_local_tables_though_an_executor_is_killed(
    cluster, s3, corpus, submit, run_job, assert_same_tables, tmp_path
):
    fs.copy_files(str(corpus), "bucket/texts", destination_filesystem=s3.client)
    arguments = "run", "s3a://bucket/texts", "--out", "s3a://bucket/map", *OPTIONS
    job = submit(*cluster.options, *s3.options, *arguments)
    said, killed = [], []
    for line in job.stdout:
        said.append(line)
        if "sweep 3 of" in line:
            killed = cluster.workers[0].children()
            for process in cluster.workers[0].children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    assert job.wait() == 0, "".join(said)
    assert killed
    # A killed process stays in the table until its parent asks for its exit code.
    assert all(
        process.status() == psutil.STATUS_ZOMBIE for process in psutil.wait_procs(killed, 5)[1]
    )
    assert "Exception" not in "".join(said)
    local = run_job(corpus, tmp_path / "map", SETTINGS)
    # This process's Spark has no S3 connector, so the run is read without it.
    assert_same_tables(open_run("s3a://bucket/map"), local)
    with pytest.raises(InputError, match="Spark has no connector"):
        run_job(corpus, "s3a://bucket/other")
    with pytest.raises(InputError, match="Spark has no connector"):
        run_job("s3a://bucket/texts", tmp_path / "other")
    assert not s3.client.get_file_info(fs.FileSelector("bucket/map/_toposcope/leases", True))


def test_one_core_and_two_give_the_same_tables(corpus, submit, assert_same_tables, tmp_path):
    for cores in (1, 2):
        arguments = "run", corpus, "--out", tmp_path / str(cores), *OPTIONS
        job = submit("--master", f"local[{cores}]", *arguments)
        said = job.stdout.read()
        assert job.wait() == 0, said
    assert_same_tables(open_run(tmp_path / "1"), open_run(tmp_path / "2"))


def test_nights_on_hdfs_give_the_local_tables(hdfs, corpus, run_job, assert_same_tables, tmp_path):
    texts = shutil.copytree(corpus, tmp_path / "texts")
    for _ in range(2):
        hdfs.shell("-put", "-f", texts, "/")
        remote = run_job(f"{hdfs.url}/texts", f"{hdfs.url}/map", SETTINGS)
        local = run_job(texts, tmp_path / "map", SETTINGS)
        (texts / "00.txt").write_text("From Lisbon we sailed to Madeira.")
    assert remote.manifest["sampler"]["documents"] == 1
    assert_same_tables(remote, local)


def test_executors_with_a_read_only_package_use_the_shipped_kernels(with_own_mounts, tmp_path):
    for archive in shipping_properties()["spark.archives"].split(","):
        file, _, name = archive.partition("#")
        shutil.unpack_archive(Location.of(file).path, tmp_path / name)
    sample = """
from toposcope.tagging import tokens
tokens.tokenize(["We left Bergen."])
print(tokens.__file__, len(tokens._scan.stats.cache_hits), len(tokens._scan.stats.cache_misses))
"""
    script = """
for folder in toposcope-code toposcope-packages; do mount --bind -o ro $folder $folder; done
HOME=$PWD/toposcope-code ./toposcope-code/python -c "$1"
"""
    done = with_own_mounts(script, sample, cwd=tmp_path, env={"PATH": os.environ["PATH"]})
    file, *counts = done.stdout.split() or [done.stderr]
    assert (file.startswith(str(tmp_path)), counts) == (True, ["1", "0"]), file
