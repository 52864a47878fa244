import contextlib
import io
import random
import re
from dataclasses import replace

import pytest

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document
from toposcope.corpus.formats import _format, read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.corpus.source import Part, Source
from toposcope.corpus.splitting import split_text
from toposcope.files.archives import Unpacker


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


@pytest.fixture(scope="session")
def survives_mutation():
    """Damage a file in seeded ways. Its reader may raise no error but `InputError`."""

    def check(name, text, pack=str.encode, companions=None):
        rng, documents = random.Random(name), 0
        suffix = name[name.rindex(".") :].lower()
        found = _format(suffix, Source(io.BytesIO(pack(text)), name, CorpusSettings()))
        for _ in range(120):
            pieces = re.findall(r"\w+|\W", text)
            for _ in range(rng.randint(1, 3)):
                odd = rng.choice([*pieces, "", "", "-1", "0", "9" * 30, "\n", "é"])
                pieces[rng.randrange(len(pieces))] = odd
            stream, unpacker = io.BytesIO(pack("".join(pieces))), Unpacker(0, 10**6)
            source = Source(stream, name, CorpusSettings(), companions=companions or {})
            with contextlib.suppress(InputError):
                read = found.read(replace(source, unpacker=unpacker))
                whole = [item for item in read if isinstance(item, Document)]
                for item in (part for one in whole for part in (one, *split_text(one))):
                    if isinstance(item, Document):
                        documents += 1
                        assert all(0 <= at < len(item.text) for at, _ in item.pages + item.chapters)
                        assert all(0 <= s.start < s.end <= len(item.text) for s in item.spans or ())
        assert documents

    return check
