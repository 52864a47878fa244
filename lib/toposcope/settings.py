"""A job's settings: typed defaults, then a TOML file, then the command line."""

import dataclasses
import difflib
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from toposcope.core.errors import InputError
from toposcope.corpus.settings import CorpusSettings
from toposcope.files.decoding import decode_text
from toposcope.gazetteer.settings import GazetteerSettings
from toposcope.sampler.settings import ModelSettings
from toposcope.spark.settings import SparkSettings
from toposcope.store.settings import StoreSettings
from toposcope.tagging.settings import TaggingSettings


@dataclass(frozen=True)
class Settings:
    """Everything that a run can be told. `docs/settings.md` explains each key."""

    corpus: CorpusSettings = field(default_factory=CorpusSettings)
    tagging: TaggingSettings = field(default_factory=TaggingSettings)
    gazetteer: GazetteerSettings = field(default_factory=GazetteerSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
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
    """Settings from a TOML file and from dotted keys such as `{"model.seed": 7}`, which win."""
    return load_sections(Settings, file, overrides)


def load_sections[Section](
    root: type[Section], file: str | Path | None, overrides: Mapping[str, Any] | None
) -> Section:
    """Fill any dataclass of settings, whose fields are values or further such dataclasses."""
    types = dict(setting_types(root))
    given = [*_flatten(_read(file) if file else {}), *(overrides or {}).items()]
    values = {}
    for written, value in given:
        key = _known_key(written, types)
        values[key] = _typed(key, value, types[key])
    return _build(root, values | {"given": frozenset(values)}, "")


def setting_types(section: type, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every dotted key with its type."""
    for name, hint in get_type_hints(section).items():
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


def _typed(key: str, value: Any, hint: Any) -> Any:
    """The value as its declared type. Text is read as TOML where the type is not text."""
    if isinstance(value, Path):
        value = str(value)
    if get_origin(hint) is Literal:
        if str(value).lower() in get_args(hint):
            return str(value).lower()
        raise InputError(f"{key} must be one of {', '.join(get_args(hint))}, not {value!r}")
    if get_origin(hint) is tuple:
        if isinstance(value, str):
            value = _parsed(value) if value.startswith("[") else [value] * bool(value)
        if isinstance(value, list | tuple):
            return tuple(_typed(key, item, get_args(hint)[0]) for item in value)
    elif isinstance(value, str) and hint is not str:
        value = _parsed(value.lower())
    if type(value) is hint or (hint is float and type(value) is int):
        return hint(value)
    wanted = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
    raise InputError(f"{key} must be {wanted.get(hint, 'a list')}, not {value!r}")


def _parsed(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _build[Section](section: type[Section], values: Mapping[str, Any], prefix: str) -> Section:
    arguments = {}
    for name, hint in get_type_hints(section).items():
        if isinstance(hint, type) and dataclasses.is_dataclass(hint):
            arguments[name] = _build(hint, values, f"{prefix}{name}.")
        elif prefix + name in values:
            arguments[name] = values[prefix + name]
    return section(**arguments)
