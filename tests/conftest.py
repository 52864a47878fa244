import json
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from toposcope.settings import load_settings

hypothesis_settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None
)
hypothesis_settings.load_profile("seeded")

REPOSITORY = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def shared_data():
    """Real data that the repository may not hold."""
    folder = REPOSITORY.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the real data is absent: there is no {folder}")
    return folder


@pytest.fixture(scope="session")
def spark():
    """The one Spark session. Commands and jobs that run in this process find it and use it."""
    from toposcope.spark.session import spark_session
    from toposcope.spark.settings import SparkSettings

    with spark_session(SparkSettings(master="local[2]")) as session:
        yield session


@pytest.fixture(scope="session")
def run_job(spark):
    """Run the main job on a corpus, with settings by dotted key, and return the published run."""
    from toposcope.pipeline import run
    from toposcope.progress import Progress

    def run_on(corpus, out, settings=None):
        return run([str(corpus)], out, load_settings(None, settings), Progress(quiet=True)).run

    return run_on


@pytest.fixture(scope="session")
def demo(run_job, tmp_path_factory):
    """The published run of the examples, for tests that only read. Its DIR is `demo_dir`."""
    return run_job(REPOSITORY / "examples" / "corpus", tmp_path_factory.getbasetemp() / "demo")


@pytest.fixture(scope="session")
def demo_dir(demo, tmp_path_factory):
    return tmp_path_factory.getbasetemp() / "demo"


@pytest.fixture
def write_jsonl(tmp_path):
    def write(rows, name="corpus.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write
