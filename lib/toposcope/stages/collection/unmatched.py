"""Matching corrections and metadata to the collection, and reporting what matches nothing."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.corpus.names import normal_name, short_names, unmatched_note
from toposcope.gazetteer.corrections import Correction, applying


def scope_corrections(
    corrections: Sequence[Correction], origins: DataFrame
) -> tuple[tuple[Correction, ...], list[str]]:
    """The corrections with each document's full id, and notes on those that name no document."""
    asked = {rule.doc_id: normal_name(rule.doc_id) for rule in corrections if rule.doc_id}
    if not asked:
        return tuple(corrections), []
    ids = origins.select("doc_id", "read_id").toArrow().to_pydict()
    known, wanted, owners = set(ids["doc_id"]), set(asked.values()), defaultdict(set)
    for doc_id, read_id in zip(ids["doc_id"], ids["read_id"], strict=True):
        for name in wanted.intersection((*short_names(doc_id), *short_names(read_id))):
            owners[name].add(doc_id)
    fitting = {name: [name] if name in known else sorted(owners[asked[name]]) for name in asked}
    notes = [
        f"the corrections for {name!r} are not applied: it could be {found[0]} or {found[1]}"
        for name, found in fitting.items()
        if len(found) > 1
    ]
    missing = {name: known for name, found in fitting.items() if not found}
    full = {name: found[0] for name, found in fitting.items() if len(found) == 1}
    scoped = [replace(rule, doc_id=full.get(rule.doc_id, rule.doc_id)) for rule in corrections]
    return tuple(scoped), notes + unmatched_note("corrections that name no document", missing)


def unused_corrections(
    corrections: Sequence[Correction], tagged: DataFrame, mentions: DataFrame
) -> list[str]:
    """A note on the corrections whose name neither the tagger nor the model has seen."""
    if not corrections:
        return []
    names = tagged.select("doc_id", f.explode_outer("toponyms").alias("toponym"))
    names = names.select("doc_id", "toponym.text", f.col("toponym.start").alias("start_char"))
    names = names.unionByName(mentions.select("doc_id", "text", "start_char"))
    is_named = f.col("doc_id").isin([rule.doc_id for rule in corrections if rule.doc_id])
    offsets = [rule.start_char for rule in corrections if rule.start_char is not None]
    seen = names.select(
        f.when(is_named, f.col("doc_id")).otherwise("").alias("doc_id"),
        "text",
        f.when(is_named & f.col("start_char").isin(offsets), f.col("start_char")).alias("start"),
    )
    doc_ids, texts, starts = seen.fillna("").distinct().toArrow().to_pydict().values()
    nowhere, anywhere = [""] * len(texts), [None] * len(texts)
    scopes = ((doc_ids, starts), (doc_ids, anywhere), (nowhere, anywhere))
    used = {at for docs, own in scopes for at in applying(corrections, docs, texts, own)}
    near = {"": set(texts)}
    for doc_id, text in zip(doc_ids, texts, strict=True):
        near.setdefault(doc_id, set()).add(text)
    rules = [rule for at, rule in enumerate(corrections) if at not in used and rule.doc_id in near]
    unused = {rule.name: near[rule.doc_id] - {""} for rule in rules if rule.start_char is None}
    moved: dict[str, set[str]] = {
        f"{rule.name} at {rule.start_char} in {rule.doc_id}": set()
        for rule in rules
        if rule.start_char is not None
    }
    return [
        *unmatched_note("corrections whose name does not occur", unused),
        *unmatched_note("corrections whose name is not at their start_char", moved),
    ]


def unused_metadata(keys: Collection[str], origins: DataFrame) -> list[str]:
    """A note on the rows of the metadata table that describe no document."""
    if not keys:
        return []
    ids = origins.select("doc_id", "read_id", "source").toArrow().to_pydict()
    names = {name for column in ids.values() for id_ in set(column) for name in short_names(id_)}
    unused = {key: names for key in keys if key not in names}
    return unmatched_note("rows of the metadata table that name no document", unused)
