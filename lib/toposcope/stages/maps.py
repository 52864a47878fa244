"""The export stage: what every run writes besides its tables."""

from pathlib import Path

from toposcope.export.atlas.writing import write_folder
from toposcope.store.reading import Run


def write_exports(run: Run, folder: Path) -> None:
    """Write the run's maps into a local folder, whose contents are published with it."""
    write_folder(run, folder / "atlas")
