"""The `[atlas]` settings."""

from dataclasses import dataclass
from typing import Literal

from toposcope.store.reading import Run

Extent = Literal["excerpts", "passages", "whole"]


@dataclass(frozen=True)
class AtlasSettings:
    """`text` is how much of the corpus the atlas quotes. `docs/maps.md` explains the choices."""

    text: Extent = "passages"


def extent_of(run: Run) -> Extent:
    """How much a run was told to quote."""
    return run.manifest["settings"].get("atlas", {}).get("text", AtlasSettings().text)
