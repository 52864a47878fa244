"""The scholar's word over the tagger's: names that are no places go, and missed ones come in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from toposcope.gazetteer.corrections import Correction, applying
from toposcope.tagging.tokens import Shape, Tokens, tokenize

type _Wanted = tuple[str, str, int | None]  # A name, and the document and offset if any.


def amend_batch(
    tagged: pa.RecordBatch, own_names: Sequence[str], corrections: Sequence[Correction], add: bool
) -> pa.RecordBatch:
    """`TAGGED` rows with the corrections applied. With `add`, untagged names are looked for."""
    doc_ids, toponyms = tagged["doc_id"].to_pylist(), tagged["toponyms"].to_pylist()
    wanted: list[_Wanted] = [(name, "", None) for name in own_names]
    wanted += [(rule.name, rule.doc_id, rule.start_char) for rule in corrections if rule.entry]
    if add and wanted:
        _add_missed(tokenize(tagged["text"].to_pylist()), doc_ids, toponyms, wanted)
    owners = [doc_id for doc_id, spans in zip(doc_ids, toponyms, strict=True) for _ in spans]
    names, starts = ([s[part] for spans in toponyms for s in spans] for part in ("text", "start"))
    rules = iter(applying(corrections, owners, names, starts))
    kept = [
        [span for span in spans if (rule := next(rules)) < 0 or corrections[rule].entry]
        for spans in toponyms
    ]
    field = tagged.schema.field("toponyms")
    return tagged.set_column(
        tagged.schema.names.index(field.name), field, pa.array(kept, field.type)
    )


def _add_missed(
    tokens: Tokens, doc_ids: list[str], toponyms: list[Any], wanted: list[_Wanted]
) -> None:
    """Add each wanted name that is capitalised and is not part of a longer name."""
    names = tokenize([name for name, *_ in wanted])
    phrases = [tuple(hashes.tolist()) for hashes in np.split(names.hash, names.bounds[1:-1])]
    scoped = {
        (phrase, doc_id, start) for phrase, (_, doc_id, start) in zip(phrases, wanted, strict=True)
    }
    lengths = sorted({len(phrase) for phrase in phrases if phrase}, reverse=True)
    capital = np.isin(tokens.shape, [Shape.TITLE, Shape.UPPER])
    taken = np.zeros(len(tokens.text), bool)
    for offset, spans in zip(tokens.text_bounds.tolist(), toponyms, strict=False):
        for span in spans:
            taken[offset + span["start"] : offset + span["end"]] = True
    openings = np.array([phrase[0] for phrase in phrases if phrase], np.uint64)
    for first in np.flatnonzero(capital & np.isin(tokens.hash, openings)).tolist():
        doc = int(np.searchsorted(tokens.bounds, first, "right")) - 1
        for after in (first + n for n in lengths if first + n <= tokens.bounds[doc + 1]):
            phrase = tuple(tokens.hash[first:after].tolist())
            start, end = int(tokens.start[first]), int(tokens.end[after - 1])
            offset = int(tokens.text_bounds[doc])
            anywhere = (phrase, "", None) in scoped or (phrase, doc_ids[doc], None) in scoped
            here = (phrase, doc_ids[doc], start - offset) in scoped
            if (here or (anywhere and not _is_surname(tokens, first))) and not taken[
                start:end
            ].any():
                taken[start:end] = True
                span = {"start": start - offset, "end": end - offset, "demonym": False}
                toponyms[doc].append(span | {"text": tokens.text[start:end]})
    for spans in toponyms:
        spans.sort(key=lambda span: span["start"])


def _is_surname(tokens: Tokens, first: int) -> bool:
    """Whether a capitalised word that does not itself open a sentence stands just before."""
    if first < 2 or tokens.breaks[first] == 2 or tokens.breaks[first - 1] == 2:
        return False
    return bool(tokens.shape[first - 1] == Shape.TITLE and tokens.shape[first - 2] != Shape.SIGN)
