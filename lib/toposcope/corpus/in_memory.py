"""Texts that a program holds: in a list, a dict, a Series or a pandas DataFrame."""

from collections.abc import Hashable, Iterable, Mapping

import pandas as pd

from toposcope.core.errors import InputError
from toposcope.corpus.rows import find_columns

type Texts = Iterable[str | None] | Mapping[Hashable, str | None] | pd.Series | pd.DataFrame
type Stated = list[str | None]


def split_texts(texts: Texts) -> tuple[pd.Index, list[str], Stated, Stated]:
    """The ids, the texts, and a frame's languages and homes. A missing text is empty."""
    if isinstance(texts, str | bytes):
        raise InputError("geoparse takes a list of strings; for one text, call geoparse([text])")
    if type(texts).__module__.startswith("pyspark."):
        raise InputError("geoparse takes no Spark DataFrame; give it frame.toPandas()")
    frame = _as_frame(texts)
    ids = frame.index.to_flat_index()
    bodies = [_text(doc_id, text) for doc_id, text in zip(ids, frame["text"], strict=True)]
    stated = (frame[name] if name in frame else [None] * len(ids) for name in ("lang", "home"))
    languages, homes = ([v if isinstance(v, str) else None for v in values] for values in stated)
    return ids, bodies, languages, homes


def _as_frame(texts: Texts) -> pd.DataFrame:
    """A frame with the ids as its index, a column `text`, and perhaps `lang` and `home`."""
    if isinstance(texts, pd.Series):
        return texts.to_frame("text")
    if not isinstance(texts, pd.DataFrame):
        keys = pd.Index(list(texts), tupleize_cols=False) if isinstance(texts, Mapping) else None
        values = list(texts.values() if isinstance(texts, Mapping) else texts)
        return pd.Series(values, keys, dtype=object).to_frame("text")
    headings = [str(heading) for heading in texts.columns]
    columns = dict(find_columns(tuple(headings), "", ""))
    if homes := [heading for heading in headings if heading.strip().lower() == "home"]:
        columns["home"] = homes[0]
    if "text" not in columns:
        raise InputError(f"the DataFrame has no column 'text'; it has: {', '.join(headings)}")
    frame = texts.iloc[:, list(map(headings.index, columns.values()))].set_axis(columns, axis=1)
    return frame.set_index("doc_id") if "doc_id" in columns else frame


def _text(doc_id: Hashable, text: object) -> str:
    if isinstance(text, str):
        return text
    if pd.api.types.is_scalar(text) and pd.isna(text):
        return ""
    raise InputError(f"text {doc_id!r} is of type {type(text).__name__}, not a string")
