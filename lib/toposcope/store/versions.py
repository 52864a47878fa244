"""What a run's tables depend on besides the documents, as values that change when it does."""

import hashlib
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from toposcope.files.locations import Location
from toposcope.store.stages import key_of

if TYPE_CHECKING:
    from toposcope.gazetteer.sources import Gazetteers
    from toposcope.settings import Settings

PACKAGE = Path(__file__).parents[1]

# These have versions of their own, show in the documents, or make no difference to the tables.
_ACCOUNTED_FOR = ("corpus", "tagging", "gazetteer", "model", "store", "spark", "given")


def versions_of(settings: Settings, gazetteers: Gazetteers) -> dict[str, str]:
    from toposcope.resolver.narrative.weights import FITTED as NARRATIVE
    from toposcope.resolver.weights import FITTED
    from toposcope.tagging.taggers import tagger_version

    others = {name: value for name, value in asdict(settings).items() if name not in _ACCOUNTED_FOR}
    return {
        "tagger": key_of(tagger_version(settings.tagging)),
        "gazetteer": gazetteers.fingerprint(),
        "model": key_of(asdict(settings.model), FITTED, NARRATIVE),
        "settings": key_of(others),
        "toposcope": code_version(),
    }


@cache
def code_version() -> str:
    """A digest of the package's source, since an install from git keeps the version number."""
    sources = b"".join(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:20]


def file_version(path: str) -> str:
    """A digest of a file that a setting names. Its reader reports it if it is missing."""
    file = Location.of(path)
    return hashlib.sha256(file.read()).hexdigest() if path and file.info().is_file else ""
