import io

import pytest

from toposcope.corpus.formats import read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.corpus.source import Part


@pytest.fixture(scope="session")
def read():
    """The documents and rejects in a file's content, read in so many parts."""

    def read_content(name, content, parts=1, **settings):
        data = content.encode() if isinstance(content, str) else content
        return [
            item
            for index in range(parts)
            for item in read_stream(
                lambda: io.BytesIO(data), name, CorpusSettings(**settings), Part(index, parts)
            )
        ]

    return read_content


@pytest.fixture(scope="session")
def sample(read, shared_data):
    return lambda path: read(path, (shared_data / "formats" / path).read_bytes())
