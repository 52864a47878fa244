"""How groups differ on a place: the words that set each apart in its passages about it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from toposcope.core.arrays import Counts, Floats
from toposcope.core.quoting import quote
from toposcope.query.database import Row
from toposcope.query.keys import Key
from toposcope.query.selection import Selection, key_columns
from toposcope.query.texts import read_texts
from toposcope.words.spelling import find_phrase, words_of

_MOST_PASSAGES, _FEWEST_PASSAGES = 4000, 20  # That are read in all, and at least for each group.
_PRIOR_PASSAGES = 10
_LEAST_Z = 0.5


@dataclass(frozen=True)
class _Passage:
    doc_id: str
    title: str | None
    start: int
    text: str


def contrast(chosen: Selection, keys: Sequence[Key], about: str, most: int) -> list[Row]:
    """A row for each group and each of its `most` words, with a passage that has the word.

    `about` is a view of the mentions that make a passage one about the place. `passages` of the
    group's `of_passages` have the word, which is the `share`; the other groups have it in
    `share_elsewhere` of theirs.
    """
    groups = _read_groups(chosen, keys, about)
    if not any(key.period for key in keys):
        groups = dict(sorted(groups.items(), key=lambda group: -len(group[1])))
    used = [[set(words_of(passage.text)) for passage in own] for own in groups.values()]
    tallies = [Counter(word for words in own for word in words) for own in used]
    everywhere, sizes = sum(tallies, Counter()), [len(own) for own in used]
    vocabulary = _content_words(chosen, everywhere)
    rows = []
    for (values, passages), words, tally in zip(groups.items(), used, tallies, strict=True):
        group = {key.label: value for key, value in zip(keys, values, strict=True)}
        size, rest = len(passages), sum(sizes) - len(passages)
        least = 2 if max(sizes) >= _PRIOR_PASSAGES else min(2, size)
        own = sorted(word for word, n in tally.items() if n >= least and word in vocabulary)
        mine = np.array([tally[word] for word in own], int)
        theirs = np.array([everywhere[word] for word in own], int) - mine
        z = log_odds_z(mine, size, theirs, rest)
        interest = np.array([vocabulary[word] for word in own])
        order = np.argsort(-z * interest, kind="stable")
        is_its = (z >= _LEAST_Z) & (mine * rest > theirs * size)
        for at in order[is_its[order]][:most].tolist():
            example = next(p for p, has in zip(passages, words, strict=True) if own[at] in has)
            counts = {"word": own[at], "passages": int(mine[at]), "of_passages": size}
            shares = {"share": float(mine[at] / size), "share_elsewhere": float(theirs[at] / rest)}
            row = counts | shares | {"z": float(z[at])} | _quoted(example, own[at])
            rows.append(labelled(group, row))
    return rows


def labelled(group: Row, row: Row) -> Row:
    """The keys and then a row. A key with the name of one of its columns gets `_key` after it."""
    taken = row.keys() - {"doc_id", "title"}  # A passage's are those of its group.
    return {f"{name}_key" if name in taken else name: value for name, value in group.items()} | row


def log_odds_z(mine: Counts, size: int, theirs: Counts, rest: int) -> Floats:
    """The log odds ratio of each word's being in a passage, over its standard error.

    Both sides borrow `_PRIOR_PASSAGES` at the pooled rate, after Monroe, Colaresi and Quinn's
    informative prior, so that a rare word needs more than a lucky use.
    """
    if not rest:
        return np.zeros(len(mine))
    present = _PRIOR_PASSAGES * (mine + theirs + 0.5) / (size + rest + 1)
    absent = _PRIOR_PASSAGES - present
    cells = mine + present, size - mine + absent, theirs + present, rest - theirs + absent
    odds = np.log(cells[0] / cells[1] * cells[3] / cells[2])
    return np.asarray(odds / np.sqrt(sum(1 / cell for cell in cells)))


def _read_groups(
    chosen: Selection, keys: Sequence[Key], about: str
) -> dict[tuple[Any, ...], list[_Passage]]:
    """Each group's passages, in random order. A group with very many is sampled."""
    columns = key_columns(keys)
    rows = chosen.db.query(
        f"""WITH held AS (
            SELECT DISTINCT {columns} doc_id, passage FROM ({chosen.grouped(keys, about)})
        ), ranked AS (SELECT *, dense_rank() OVER (ORDER BY {columns} NULL::INT) AS grouped,
            row_number() OVER (PARTITION BY {columns} 1 ORDER BY md5(doc_id || passage)) AS turn
            FROM held)
        SELECT grouped, doc_id, start_char, end_char, {columns} FROM ranked
        JOIN all_passages USING (doc_id, passage)
        WHERE turn <= greatest({_FEWEST_PASSAGES},
            {_MOST_PASSAGES} / (SELECT max(grouped) FROM ranked))
        ORDER BY grouped, turn"""
    ).fetchall()
    passages = dict(_texts(chosen, [row[1:4] for row in rows]))
    grouped = (list(own) for _, own in groupby(rows, key=lambda row: row[0]))
    return {
        tuple(tuple(v) if isinstance(v, list) else v for v in own[0][4:]): [
            passages[row[1:3]] for row in own
        ]
        for own in grouped
    }


def _texts(
    chosen: Selection, spans: Sequence[tuple[str, int, int]]
) -> Iterator[tuple[tuple[str, int], _Passage]]:
    wanted = defaultdict(list)
    for doc_id, start, end in spans:
        wanted[doc_id].append((start, end))
    for doc_id, title, text in read_texts(chosen.db.run, wanted.keys()):
        for start, end in wanted[doc_id]:
            yield (doc_id, start), _Passage(doc_id, title, start, text[start:end])


def _content_words(chosen: Selection, used: Counter[str]) -> dict[str, float]:
    """The words that are no grammar and no place names, weighted by how geographic they are.

    An author's habits, such as "whilst", set that author apart everywhere, and so come later.
    """
    rows = chosen.db.query("SELECT word, geographic FROM words WHERE NOT is_name").fetchall()
    return {
        word: 0.5 + (geographic or 0)
        for word, geographic in rows
        if word in used and (len(word) > 2 or not word.isascii())
    }


def _quoted(passage: _Passage, word: str) -> Row:
    start, end = next(find_phrase(word, passage.text), (0, 0))
    where = {"doc_id": passage.doc_id, "title": passage.title, "start_char": passage.start + start}
    return where | {"text": quote(passage.text, start, end)}
