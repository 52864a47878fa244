"""Exporting a run to one file, in the format that the file's name asks for."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from toposcope.core.errors import InputError
from toposcope.export.atlas.settings import Extent
from toposcope.export.layers import LAYERS, word_layer
from toposcope.export.look import Look
from toposcope.export.scanning import find_document
from toposcope.export.words import word_map
from toposcope.files.locations import Location
from toposcope.store.reading import Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LAYERED = (".geojson", ".csv", ".gpkg", ".parquet")
_FIGURES = (".png", ".svg", ".pdf")
SUFFIXES = (".kml", ".kmz", *_LAYERED, ".html", *_FIGURES)


def export(
    run: Run,
    file: str | Path,
    layer: str | None = None,
    word: str | None = None,
    document: str | None = None,
    text: Extent | None = None,
    look: Look | None = None,
) -> None:
    """Write a run to one file for another program. An export that fails leaves `file` as it was.

    Parameters
    ----------
    run : Run
    file : str or Path
        Its suffix chooses the format. `docs/maps.md` lists them.
    layer : str, optional
        The rows to write, where the format holds one kind.
    word, document : str, optional
        Write one word's map, or one document, in place of the corpus.
    text : {"excerpts", "passages", "whole"}, optional
        How much of the corpus an `.html` atlas quotes. By default, as much as the run's own does.
    look : Look, optional
        A figure's title, extent and panels.

    Examples
    --------
    >>> import toposcope
    >>> export(toposcope.open("out/demo"), "fjord.geojson", word="fjord")
    """
    check_export(file, layer, word, document)
    if text and not str(file).lower().endswith(".html"):
        raise InputError("only an .html atlas has an amount of text to choose")
    doc_id, title = (None, "toposcope") if document is None else find_document(run, document)
    with _replacing(file) as draft:
        _write(run, draft, layer or "places", word, doc_id, title, text, look)


def save_figure(figure: Figure, file: str | Path) -> None:
    check_export(file, is_figure=True)
    with _replacing(file) as draft:
        figure.savefig(draft, dpi=300)


@contextmanager
def _replacing(file: str | Path) -> Iterator[Path]:
    """A local path to write to, which takes the place of `file` if the block ends well."""
    location = Location.of(file)
    target = Path(location.path)
    try:
        if beside := (target.parent if location.is_local else None):
            beside.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=beside, prefix=".export-") as folder:
            yield (draft := Path(folder, target.name))
            if beside:
                draft.replace(target)
            else:
                Location.of(draft).copy_to(location)
    except OSError as error:
        raise InputError(f"cannot export to {file}: {error.strerror or error}") from error


def check_export(
    to: str | Path,
    layer: str | None = None,
    word: str | None = None,
    document: str | None = None,
    is_figure: bool = False,
) -> None:
    """Refuse options that do not go together, before any work is done."""
    file = Location.of(to)
    suffix = Path(file.path).suffix.lower()
    if is_figure and suffix not in _FIGURES:
        raise InputError(
            f"cannot draw {file}: a title, an extent and panels are for {', '.join(_FIGURES)} files"
        )
    if suffix not in SUFFIXES:
        raise InputError(f"cannot export to {file}: its name must end in {', '.join(SUFFIXES)}")
    if file.is_local and os.path.isdir(file.path):
        raise InputError(f"cannot export to {file}: it is a folder")
    if layer is not None and layer not in LAYERS:
        raise InputError(f"there is no layer {layer!r}; there are: {', '.join(LAYERS)}")
    if layer is not None and suffix not in _LAYERED:
        raise InputError(f"only {', '.join(_LAYERED)} files have a layer to choose")
    if word is not None and (layer is not None or document is not None):
        raise InputError("a word's map is of the whole corpus, and takes no layer or document")


def _write(
    run: Run,
    file: Path,
    layer: str,
    word: str | None,
    doc_id: str | None,
    title: str,
    text: Extent | None,
    look: Look | None,
) -> None:
    # Each format's libraries are loaded only when it is asked for.
    match file.suffix.lower():
        case ".kml" | ".kmz":
            from toposcope.export.kml import corpus_kml, word_kml, write_kml

            write_kml(corpus_kml(run, doc_id, title) if word is None else word_kml(run, word), file)
        case ".geojson" | ".csv" as suffix:
            from toposcope.export.tabular import write_csv, write_geojson

            features = LAYERS[layer](run, doc_id) if word is None else word_layer(run, word)
            (write_csv if suffix == ".csv" else write_geojson)(features, file)
        case ".gpkg" | ".parquet" as suffix:
            from toposcope.export.gis import write_geopackage, write_geoparquet

            features = LAYERS[layer](run, doc_id) if word is None else word_layer(run, word)
            if suffix == ".gpkg":
                write_geopackage(features, file, layer if word is None else "word_regions")
            else:
                write_geoparquet(features, file)
        case ".html":
            from toposcope.export.atlas.writing import write_file

            known = None if word is None else word_map(run, word)["word"][0].as_py()
            write_file(run, file, doc_id, known, text)
        case _:
            from toposcope.export.figures import draw_map

            draw_map(run, word, doc_id, look).savefig(file, dpi=300)
