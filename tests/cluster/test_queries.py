"""Reading a run on S3 as a laptop would: in a process that has no Spark."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest
from pyarrow import fs

pytestmark = pytest.mark.heavy

REMOTE = "s3a://bucket/demo"
COMMANDS = [
    "word fjord",
    "word 'of the' --json",
    "place Bergen",
    "place 'Bergen, Norway'",
    "similar fjord --context glacier",
    "locate 'a fjord'",
    "centre --by title",
    "sql 'SELECT name, count(*) FROM mentions JOIN documents USING (doc_id) GROUP BY 1 ORDER BY 1'",
    "count --by country --by title --near Bergen --km 500",
    "place Norway --by title",
    "export --to map.parquet --where confidence>0.5",
    "corrections",
    "vectors --to words.txt",
    "export --to map.geojson --layer mentions",
    "export --to map.kml --document norway.txt",
    "export --to map.csv --word fjord",
    "export --to map.html",
]


@pytest.fixture(scope="module", autouse=True)
def _uploaded(s3, demo_dir, tmp_path_factory):
    own = tmp_path_factory.mktemp("upload") / "demo"
    shutil.copytree(demo_dir, own, ignore=shutil.ignore_patterns("latest", "_toposcope"))
    fs.copy_files(str(own), "bucket/demo", destination_filesystem=s3.client)


def answer(command, directory, folder):
    """The exit code, what was printed, and the files that were written."""
    name, *arguments = shlex.split(command)
    folder.mkdir()
    words = [sys.executable, "-m", "toposcope", name, directory, *arguments]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=120)
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    return done.returncode, done.stdout + done.stderr, files


@pytest.mark.parametrize("command", COMMANDS)
def test_s3_gives_the_answer_of_the_local_disk(command, demo_dir, tmp_path):
    expected = answer(command, demo_dir, tmp_path / "local")
    assert expected[0] == 0, expected[1]
    assert answer(command, REMOTE, tmp_path / "remote") == expected


def test_an_export_goes_to_s3(s3, tmp_path):
    code, said, files = answer("export --to s3a://bucket/a/map.geojson", REMOTE, tmp_path / "here")
    assert (code, files) == (0, {}), said
    with s3.client.open_input_stream("bucket/a/map.geojson") as stream:
        assert "Bergen" in {f["properties"]["name"] for f in json.load(stream)["features"]}


@pytest.mark.parametrize("directory", ["s3a://bucket/absent", "s3a://absent/demo"])
def test_a_wrong_address_gets_a_message(directory, tmp_path):
    code, said, _ = answer("word fjord", directory, tmp_path / "here")
    assert code != 0
    assert said.startswith("toposcope: error: ")
    assert directory in said
