"""Writing the page, with its chunks beside it or inside it."""

import base64
import os
import zlib
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TextIO

import jinja2
import orjson

from toposcope.export.atlas.chunks import Chunk, atlas_chunks
from toposcope.store.reading import Run

_HERE = Path(__file__).parent
_THREADS = min(os.cpu_count() or 1, 4)


def write_folder(run: Run, folder: Path) -> None:
    """Write `index.html`, and in a folder beside it the chunks that it loads later."""
    data = folder / f"data-{run.run_id}"
    data.mkdir(parents=True, exist_ok=True)
    scripts = _scripts(atlas_chunks(run))
    with (folder / "index.html").open("w", encoding="utf-8") as page:
        _write_page(page, iter([next(scripts)]), {"folder": data.name})
    for name, script in scripts:
        (data / f"{name}.js").write_text(script)


def write_file(run: Run, file: Path, document: str | None, word: str | None) -> None:
    """Write the whole atlas as one file, which opens at the document or word if one is given."""
    opening = {"tab": "words", "word": word} if word else {}
    opening |= {"tab": "books", "book": document} if document is not None else {}
    with file.open("w", encoding="utf-8") as page:
        _write_page(page, _scripts(atlas_chunks(run, document)), {"opening": opening})


def _write_page(
    page: TextIO, scripts: Iterator[tuple[str, str]], options: Mapping[str, object]
) -> None:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE))
    templates.globals["source"] = lambda name: (_HERE / name).read_text("utf-8")
    page.writelines(
        templates.get_template("page/index.html").generate(scripts=scripts, options=options)
    )


def _scripts(chunks: Iterator[Chunk]) -> Iterator[tuple[str, str]]:
    """Each chunk as a script, since a page on a disk may load nothing else.

    Its data is compressed JSON in base 64, so no text from the corpus is ever read as code.
    """
    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque[Future[tuple[str, str]]] = deque()
        for name, content in chunks:
            text = orjson.dumps(
                content, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
            )
            pending.append(pool.submit(_script, name, text))
            if len(pending) > 2 * _THREADS:
                yield pending.popleft().result()
        yield from (script.result() for script in pending)


def _script(name: str, text: bytes) -> tuple[str, str]:
    packed = base64.b64encode(zlib.compress(text, 1)).decode()
    return name, f'atlasChunk("{name}","{packed}")'
