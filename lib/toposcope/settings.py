"""A job's settings: typed defaults, then a TOML file, then the command line."""

import dataclasses
import difflib
import json
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from toposcope.core.errors import InputError
from toposcope.corpus.settings import CorpusSettings
from toposcope.export.atlas.settings import AtlasSettings
from toposcope.files.decoding import decode_text
from toposcope.gazetteer.settings import GazetteerSettings
from toposcope.sampler.settings import ModelSettings
from toposcope.spark.settings import SparkSettings
from toposcope.store.settings import StoreSettings
from toposcope.tagging.settings import TaggingSettings

_KINDS = {
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "string_type": "text",
}


@dataclass(frozen=True)
class Settings:
    """Everything that a run can be told. `docs/settings.md` explains each key."""

    corpus: CorpusSettings = field(default_factory=CorpusSettings)
    tagging: TaggingSettings = field(default_factory=TaggingSettings)
    gazetteer: GazetteerSettings = field(default_factory=GazetteerSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    atlas: AtlasSettings = field(default_factory=AtlasSettings)
    store: StoreSettings = field(default_factory=StoreSettings)
    spark: SparkSettings = field(default_factory=SparkSettings)
    # The keys that the user named. They replace a collection's remembered ones even by a default.
    given: frozenset[str] = field(default=frozenset(), compare=False, repr=False)


def values_of(settings: Settings) -> dict[str, Any]:
    """Every setting by its dotted key."""
    return {key: attrgetter(key)(settings) for key, _ in setting_types(Settings)}


def non_defaults(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those that differ from their defaults, some of which depend on `model.kind`."""
    kind = {key: value for key, value in values.items() if key == "model.kind"}
    defaults = values_of(load_settings(None, kind)) | {"model.kind": Settings().model.kind}
    plain = {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}
    return {key: value for key, value in plain.items() if value != defaults[key]}


def chosen_values(settings: Settings) -> dict[str, Any]:
    """The settings that the user named, or set to other than their defaults."""
    values = values_of(settings)
    return non_defaults(values) | {key: values[key] for key in settings.given}


def load_settings(
    file: str | Path | None = None, overrides: Mapping[str, Any] | None = None
) -> Settings:
    """A job's settings, checked. `docs/settings.md` explains each key.

    Parameters
    ----------
    file : str or Path, optional
        A TOML file, such as `conf/job.toml`.
    overrides : mapping, optional
        Values by dotted key, which win over the file's. A section may be left out of a key that
        only one section has.

    Returns
    -------
    Settings

    Raises
    ------
    InputError
        For a value of the wrong type or range, or an unknown key. The message names the nearest.

    Examples
    --------
    >>> load_settings(None, {"model.seed": 7, "sync": "true"}).store.sync
    True
    """
    return load_sections(Settings, file, overrides)


def load_sections[Section](
    root: type[Section], file: str | Path | None, overrides: Mapping[str, Any] | None
) -> Section:
    """Fill any dataclass of settings, whose fields are values or further such dataclasses."""
    types = dict(setting_types(root))
    given = [*_flatten(_read(file) if file else {}), *(overrides or {}).items()]
    values = {_known_key(written, types): value for written, value in given}
    nested: dict[str, Any] = {"given": list(values)}
    for key, value in values.items():
        *sections, name = key.split(".")
        section = reduce(lambda table, name: table.setdefault(name, {}), sections, nested)
        section[name] = _as_meant(value, types[key])
    try:
        # As JSON, tables pass for sections and lists for tuples, but true passes for no number.
        return TypeAdapter(root).validate_json(json.dumps(nested, default=str), strict=True)
    except ValidationError as error:
        raise InputError(_mistake(error.errors()[0], types)) from None


def setting_types(section: type, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every dotted key with its type."""
    for name, hint in get_type_hints(section, include_extras=True).items():
        if isinstance(hint, type) and dataclasses.is_dataclass(hint):
            yield from setting_types(hint, f"{prefix}{name}.")
        elif name != "given":
            yield prefix + name, hint


def _read(file: str | Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode_text(Path(file).expanduser().read_bytes()))
    except OSError as error:
        raise InputError(f"cannot read the settings file {file}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"the settings file {file} is not valid TOML: {error}") from error


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _known_key(written: str, types: Mapping[str, Any]) -> str:
    """The key that was meant. The section may be left out where only one has such a key."""
    key = written.strip().lower().replace("-", "_")
    matching = [known for known in types if key in (known, known.rpartition(".")[2])]
    if len(matching) == 1:
        return matching[0]

    def likeness(known: str) -> float:
        pairs = (key, known), (key.rpartition(".")[2], known.rpartition(".")[2])
        return sum(difflib.SequenceMatcher(None, *pair).ratio() for pair in pairs)

    nearest = " or ".join(matching) or max(types, key=likeness)
    raise InputError(f"there is no setting {written!r}; did you mean {nearest}?")


def _as_meant(value: Any, hint: Any) -> Any:
    """What was typed on a command line, read as TOML where the setting is not text."""
    value = str(value) if isinstance(value, Path) else value
    if get_origin(hint) is tuple:
        if isinstance(value, str):
            value = _parsed(value) if value.startswith("[") else [value] * bool(value)
        if isinstance(value, list | tuple):
            return [_as_meant(item, get_args(hint)[0]) for item in value]
    elif isinstance(value, str) and hint is not str:
        return value.lower() if get_origin(hint) is Literal else _parsed(value.lower())
    return value


def _parsed(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _mistake(error: ErrorDetails, types: Mapping[str, Any]) -> str:
    """A validation error in the user's terms."""
    if error["type"] == "value_error":  # A section's own check, which names its keys.
        return str(error["ctx"]["error"])
    key = ".".join(part for part in error["loc"] if isinstance(part, str))
    hint = types[key] if isinstance(error["loc"][-1], str) else get_args(types[key])[0]
    if error["type"] == "literal_error":
        wanted = f"be one of {', '.join(get_args(hint))}"
    elif error["type"] in ("greater_than_equal", "less_than_equal"):
        interval = get_args(hint)[1]
        wanted = f"lie between {interval.ge:,} and {interval.le:,}"
    else:
        wanted = f"be {_KINDS.get(error['type'], 'a list')}"
    return f"{key} must {wanted}, not {error['input']!r}"
