import json
import re
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from toposcope.settings import load_settings

hypothesis_settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None
)
hypothesis_settings.load_profile("seeded")

REPOSITORY = Path(__file__).parent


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
    from toposcope.core.progress import Progress
    from toposcope.pipeline import run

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


@pytest.fixture(autouse=True)
def _beside_the_demo(request, tmp_path_factory, monkeypatch):
    """In the docstrings' examples, `out/demo` is the run that `make demo` makes."""
    examples = request.node.dtest.examples if isinstance(request.node, pytest.DoctestItem) else []
    if any("out/demo" in example.source for example in examples):
        folder = tmp_path_factory.mktemp("example")
        (folder / "out").mkdir()
        (folder / "out/demo").symlink_to(request.getfixturevalue("demo_dir"))
        monkeypatch.chdir(folder)


@pytest.fixture
def write_jsonl(tmp_path):
    def write(rows, name="corpus.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def tagged_of():
    """`TAGGED` documents from texts whose toponyms are in [brackets], with no tagger involved."""
    import pyarrow as pa

    from toposcope.corpus.documents import DOCUMENT, Document, Span, read_batch
    from toposcope.tagging.settings import TaggingSettings
    from toposcope.tagging.taggers import tag_batch

    def document(number, marked):
        found = enumerate(re.finditer(r"\[(.*?)\]", marked, re.DOTALL))
        spans = tuple(Span(name.start() - 2 * n, name.end() - 2 * n - 2) for n, name in found)
        return "", Document(f"{number:04}", re.sub(r"[][]", "", marked), lang="en", spans=spans)

    def tag(texts):
        batch = read_batch(document(*item) for item in enumerate(texts)).select(DOCUMENT.names)
        return pa.table(tag_batch(batch, TaggingSettings("given")))

    return tag


@pytest.fixture(scope="session")
def model_tables(tagged_of):
    """The model's tables for such texts, fitted in process. `without` hides entries."""
    import pyarrow as pa
    import pyarrow.compute as pc

    from toposcope.gazetteer.grid import Grid
    from toposcope.gazetteer.matching import match_embedded
    from toposcope.gazetteer.sources import Gazetteers
    from toposcope.resolver.candidates import gather_candidates
    from toposcope.sampler.decoding import decode
    from toposcope.sampler.local import build_shards, fit_locally
    from toposcope.sampler.settings import ModelSettings

    def fit(texts, without=(), corrections=(), **settings):
        settings = ModelSettings(**settings)
        shards = build_shards(tagged_of(texts), settings)
        matched = match_embedded(
            sorted({n for s in shards for n in s.mentions["name"].to_pylist()})
        )
        matched = matched.filter(
            pc.invert(pc.is_in(matched["place_id"], pa.array(without, pa.int64())))
        )
        gazetteers = Gazetteers(Grid(), corrections=corrections)
        chains, problem, fitted = fit_locally(
            shards, gather_candidates(matched, gazetteers, settings.kind), settings
        )
        decoded = [decode(chain, problem, fitted.report) for chain in chains]
        return {name: pa.concat_tables(d[name] for d in decoded).to_pandas() for name in decoded[0]}

    return fit
