"""The options that the jobs share, and the settings that they stand for."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence

from toposcope.core.errors import InputError
from toposcope.settings import Settings, load_sections

_SHORTHANDS = {
    "tagger": "tagging.tagger",
    "model": "model.kind",
    "gazetteer": "gazetteer.paths",
    "corrections": "gazetteer.corrections",
    "metadata": "corpus.metadata",
    "encoding": "corpus.encoding",
    "language": "tagging.language",
    "home": "model.home",
    "seed": "model.seed",
    "shards": "model.shards",
    "sync": "store.sync",
}


def add_run_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--tagger", metavar="NAME", help="builtin (default), given, sparknlp, transformer or spacy")
    add("--model", metavar="KIND", help="full (default), or paper for the published model")
    add("--gazetteer", metavar="PATH", action="append", help="a GeoNames dump or a CSV to add")
    add("--corrections", metavar="FILE", help="a table of names and the places that they mean")
    add("--metadata", metavar="FILE", help="a table of metadata to join to the documents")
    add("--encoding", metavar="NAME", help="the encoding of files that declare none, e.g. cp1251")
    add("--language", metavar="CODE", help="the language of documents that do not state theirs")
    add("--home", metavar="PLACE", help="the town, state or country that the texts are from")
    add("--seed", metavar="N", help="the sampler's seed (default 0)")
    add("--shards", metavar="N", help="the sampler's shards (default: by the corpus's size)")
    add("--sync", action="store_true", default=None, help="remove documents that are absent now")
    add_settings_options(parser)


def add_settings_options(parser: ArgumentParser) -> None:
    parser.add_argument("--conf", metavar="FILE", help="a TOML file of settings")
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", help="one setting")


def run_settings(arguments: Namespace) -> Settings:
    return settings_of(Settings, arguments, _SHORTHANDS)


def settings_of[Section](
    root: type[Section], arguments: Namespace, shorthands: Mapping[str, str]
) -> Section:
    """The settings from `--conf`, `--set`, and the options that stand for a key, which win."""
    options = {key: getattr(arguments, option) for option, key in shorthands.items()}
    given = {key: value for key, value in options.items() if value is not None}
    return load_sections(root, arguments.conf, _assignments(arguments.set or ()) | given)


def _assignments(typed: Sequence[str]) -> dict[str, str]:
    for assignment in typed:
        if "=" not in assignment:
            raise InputError(f"--set takes KEY=VALUE, as in model.sweeps=50, not {assignment!r}")
    return dict(assignment.split("=", 1) for assignment in typed)
