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

from toposcope.export.atlas.chunks import atlas_chunks
from toposcope.export.atlas.columns import Chunk
from toposcope.export.atlas.settings import Extent, extent_of
from toposcope.store.reading import Run

_HERE = Path(__file__).parent
_THREADS = min(os.cpu_count() or 1, 4)


def write_folder(run: Run, folder: Path) -> None:
    """Write `index.html`, and in a folder beside it the chunks that it loads later."""
    data = folder / f"data-{run.run_id}"
    data.mkdir(parents=True, exist_ok=True)
    scripts = _scripts(atlas_chunks(run, extent=extent_of(run)))
    with (folder / "index.html").open("w", encoding="utf-8") as page:
        _write_page(page, iter([next(scripts)]), {"folder": data.name})
    for name, script in scripts:
        (data / f"{name}.js").write_text(script)


def write_file(
    run: Run, file: Path, document: str | None, word: str | None, extent: Extent | None = None
) -> None:
    """Write the whole atlas as one file, which opens at the document or word if one is given."""
    opening = {"tab": "words", "word": word} if word else {}
    opening |= {"tab": "books", "book": document} if document is not None else {}
    with file.open("w", encoding="utf-8") as page:
        _write_page(
            page,
            _scripts(atlas_chunks(run, document, extent or extent_of(run))),
            {"opening": opening},
        )


def _write_page(
    page: TextIO, scripts: Iterator[tuple[str, str]], options: Mapping[str, object]
) -> None:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE))
    templates.globals["source"] = lambda name: (_HERE / name).read_text("utf-8")
    template = templates.get_template("page/index.html")
    page.writelines(template.generate(scripts=scripts, options=options, modules=_modules()))


def _modules() -> dict[str, str]:
    """The page's import map. A page on a disk may import no file, so addresses hold the code."""
    modules = {}
    for file in sorted((_HERE / "page").rglob("*.js")):
        name = f"atlas/{file.relative_to(_HERE / 'page').as_posix()}"
        code = base64.b64encode(file.read_bytes() + f"//# sourceURL={name}".encode()).decode()
        modules[name] = f"data:text/javascript;charset=utf-8;base64,{code}"
    return modules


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
