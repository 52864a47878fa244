import pytest

from toposcope.corpus.documents import DOCUMENT, Document, read_batch
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch


@pytest.fixture(scope="session")
def documents():
    """Texts or documents as a batch."""

    def batch(items):
        rows = [Document(str(n), d) if isinstance(d, str) else d for n, d in enumerate(items)]
        return read_batch(("test", row) for row in rows).select(DOCUMENT.names)

    return batch


@pytest.fixture(scope="session")
def tag(documents):
    """The tagged rows of some texts or documents."""
    return lambda items, **keys: tag_batch(documents(items), TaggingSettings(**keys)).to_pylist()


@pytest.fixture(scope="session")
def names(tag):
    """The toponyms' texts in one text."""
    return lambda text, **keys: [one["text"] for one in tag([text], **keys)[0]["toponyms"]]
