"""What the sentence around a mention says about the traveller's being there."""

from enum import IntFlag, auto

import numpy as np
import pyarrow as pa

from toposcope.core.arrays import Flags, Floats, Indices, Mask
from toposcope.resolver.narrative.outline import Outline, Part
from toposcope.resolver.narrative.paragraphs import BOOK_TOKENS
from toposcope.resolver.narrative.vocabulary import Word, look_up
from toposcope.resolver.weights import Weights
from toposcope.tagging.tokens import Shape, Tokens

_BEFORE, _AFTER = 16, 8  # The tokens that are read on each side of a name.
_VERB_REACH = 7
_LONGEST_SENTENCE = 50  # Tokens on each side of a name.
_STOPS = [ord(sign) for sign in ".!?"]
_QUOTES = [ord(sign) for sign in '_"“‘«„']
_TRAVELLING = Word.ARRIVING | Word.STAYING | Word.LEAVING | Word.MOVING
_PREPOSITIONS = Word.AT | Word.IN | Word.TO | Word.FROM | Word.OF | Word.TOWARDS


class Cue(IntFlag):
    ARRIVING = auto()  # A verb governs the name: "reached the town of Zed".
    STAYING = auto()
    LEAVING = auto()
    MOVING = auto()
    WE_TRAVEL = auto()  # That verb is in the first person.
    THEY_TRAVEL = auto()
    WE_BEFORE = auto()
    WE_AFTER = auto()  # "At Zed we ..."
    INTENDING = auto()
    COMPARING = auto()
    RECALLING = auto()
    TIME = auto()
    NUMBER = auto()
    AT = auto()
    IN = auto()
    TO = auto()
    FROM = auto()
    OF = auto()
    TOWARDS = auto()
    ARTICLE = auto()
    SETTLEMENT = auto()  # "the village of Zed"
    OPENING = auto()  # It opens its sentence.
    ATTRIBUTE = auto()  # "the Zed road"
    CROWDED = auto()  # Other names stand close by.
    JOINED = auto()  # A capitalised word that is no mention touches it: "La Valette".
    QUOTED = auto()  # In italics or quotation marks, as ships, titles and foreign words are.
    HEADING = auto()
    DATELINE = auto()
    SUMMARY = auto()
    APPARATUS = auto()
    DISTANCE = auto()  # "ten miles from Zed"


def read_travel_cues(
    tokens: Tokens, languages: pa.Array, outline: Outline, doc: Indices, span: tuple[Indices, ...]
) -> dict[str, Indices | Floats]:
    """The `Cue` bits of the mentions that take up the tokens of `span`, their sentences,
    and any distance and bearing from them that the text gives."""
    first, after = span
    if not len(tokens.start) or not len(doc):
        nothing = np.zeros(len(doc), np.int32)
        columns = dict.fromkeys(("travel", "sentence_start", "sentence_end"), nothing)
        return columns | dict.fromkeys(("away_km", "bearing"), nothing.astype(np.float32))
    opening, closing = _sentences(tokens, first, after)
    back, on = first[:, None] - np.arange(1, _BEFORE + 1), after[:, None] + np.arange(_AFTER)
    before = look_up(tokens, languages, doc, back) * (back >= opening[:, None])
    ahead = look_up(tokens, languages, doc, on)
    later = ahead * (on < closing[:, None])
    paragraph = outline.paragraph_of(first)
    part = outline.part[paragraph]
    leads = first - outline.first[paragraph] <= 1
    is_number = (tokens.shape.take(back, mode="clip") == Shape.NUMBER) & (back >= opening[:, None])
    gaps = np.pad(first[1:] - after[:-1], 1, constant_values=_BEFORE)

    def is_title(positions: Indices) -> Mask:
        inside = (positions >= opening) & (positions < closing)
        return inside & (tokens.shape.take(positions, mode="clip") == Shape.TITLE)

    cues = _verb_cues(before, back >= np.append(0, after[:-1])[:, None]) | {
        Cue.WE_BEFORE: _any(before, Word.FIRST_PERSON),
        Cue.WE_AFTER: _any(later[:, :4], Word.FIRST_PERSON),
        Cue.INTENDING: _any(before[:, :10], Word.INTENDING),
        Cue.COMPARING: _any(before[:, :8], Word.COMPARING),
        Cue.RECALLING: _any(before[:, :10], Word.RECALLING),
        Cue.TIME: _any(before, Word.TIME | Word.MONTH) | _any(later, Word.TIME | Word.MONTH),
        Cue.NUMBER: is_number.any(axis=1),
        Cue.OPENING: first - opening <= 1,
        Cue.ATTRIBUTE: _any(before[:, :1], Word.ARTICLE)
        & (ahead[:, 0] == 0)
        & (tokens.shape.take(after, mode="clip") <= Shape.TITLE),
        Cue.CROWDED: np.minimum(gaps[:-1], gaps[1:]) <= 2,
        Cue.JOINED: (is_title(after) & (gaps[1:] > 0))
        | (is_title(first - 1) & (gaps[:-1] > 0) & (first - opening > 2)),
        Cue.QUOTED: np.isin(tokens.codes[tokens.start.take(first, mode="clip") - 1], _QUOTES),
        Cue.HEADING: part == Part.HEADING,
        Cue.DATELINE: ((part == Part.HEADING) | leads) & _any(ahead[:, :5], Word.MONTH),
        Cue.SUMMARY: part == Part.SUMMARY,
        Cue.APPARATUS: part >= Part.NOTE,
    }
    is_book = np.diff(tokens.bounds)[doc] >= BOOK_TOKENS
    asked = np.flatnonzero(is_book & (cues[Cue.FROM] | cues[Cue.OF]))
    away_km, bearing = np.zeros(len(doc), np.float32), np.full(len(doc), np.nan, np.float32)
    if len(asked):
        spans = tokens.start[opening[asked]], tokens.start[first[asked]]
        away_km[asked], bearing[asked] = _offsets(tokens.text, spans, languages.take(doc[asked]))
    cues[Cue.DISTANCE] = away_km > 0
    offset, last = tokens.text_bounds[doc], len(tokens.start) - 1
    low = np.clip(np.maximum(opening, first - _LONGEST_SENTENCE), 0, last)
    high = np.clip(np.minimum(closing, after + _LONGEST_SENTENCE) - 1, 0, last)
    return {
        "travel": sum(mask * np.int32(cue) for cue, mask in cues.items()),
        "sentence_start": (tokens.start[low] - offset).astype(np.int32),
        "sentence_end": (tokens.end[high] - offset).astype(np.int32),
        "away_km": away_km,
        "bearing": bearing,
    }


def _offsets(text: str, spans: tuple[Indices, Indices], languages: pa.Array) -> Floats:
    """Rows of the distance and the bearing that end each span, as in "ten miles north of"."""
    # Compiling the grammar would slow the first answer for a short text.
    from toposcope.languages.offsets.grammar import LOOK_BACK, read_offset

    found = (
        read_offset(text[max(start, end - LOOK_BACK) : end], language)
        for start, end, language in zip(
            *(side.tolist() for side in spans), languages.to_pylist(), strict=True
        )
    )
    rows = [(offset.km, offset.bearing) if offset else (0, None) for offset in found]
    return np.array(rows, np.float32).T


def cue_matrix(travel: Flags) -> Mask:
    """A row of each mention's cues, in the order of `Cue`."""
    return np.asarray(travel[:, None] & np.array(list(Cue)) > 0)


def cue_scores(travel: Flags, question: str, weights: Weights) -> Floats:
    """The sum of each mention's cues, under the weights whose names start with `question`."""
    patterns, inverse = np.unique(travel, return_inverse=True)
    own = [weights.get(f"{question}_{str(cue.name).lower()}", 0.0) for cue in Cue]
    return np.asarray((cue_matrix(patterns) * own).sum(axis=1)[inverse])


def _any(words: Flags, kinds: int) -> Mask:
    return np.asarray(np.bitwise_or.reduce(words, axis=1) & kinds > 0)


def _verb_cues(before: Flags, is_own: Mask) -> dict[Cue, Mask]:
    """The cues of the preposition and the verb. `is_own` ends at the name before this one."""
    rows = np.arange(len(before))
    is_settlement = (before[:, 0] & Word.OF > 0) & (before[:, 1] & Word.SETTLEMENT > 0)
    near = before[:, :_VERB_REACH] * is_own[:, :_VERB_REACH]
    skipped = np.where(is_settlement, 2, 0)
    skipped += is_settlement & (before[:, 3] & Word.ARTICLE > 0)  # "the little town of"
    skipped += before[rows, skipped] & (Word.ARTICLE | _PREPOSITIONS) == Word.ARTICLE
    preposition = before[rows, skipped]
    verb_at = (near & _TRAVELLING > 0).argmax(axis=1)
    # "Reached Zed" and "arrived at noon at Zed", but not "reached the road to Zed".
    governs = (verb_at <= skipped) | (preposition & (Word.AT | Word.IN) > 0)
    governs |= (verb_at <= skipped + 2) & (preposition & (Word.TO | Word.FROM) > 0)
    verb = near[rows, verb_at] * governs
    past_verb = np.arange(_BEFORE) - verb_at[:, None]
    persons = before * (past_verb >= -1)
    persons &= Word.FIRST_PERSON | Word.THIRD_PERSON
    subject = persons[rows, (persons > 0).argmax(axis=1)] * (verb & _TRAVELLING > 0)
    return (
        {Cue[str(kind.name)]: verb & kind > 0 for kind in _TRAVELLING}
        | {Cue[str(kind.name)]: preposition & kind > 0 for kind in _PREPOSITIONS}
        | {
            Cue.WE_TRAVEL: subject & Word.FIRST_PERSON > 0,
            Cue.THEY_TRAVEL: subject == Word.THIRD_PERSON,
            Cue.ARTICLE: before[:, 0] & Word.ARTICLE > 0,
            Cue.SETTLEMENT: is_settlement,
        }
    )


def _sentences(tokens: Tokens, first: Indices, after: Indices) -> tuple[Indices, Indices]:
    """The first token of each name's sentence, and the one after its last."""
    signs = np.flatnonzero(tokens.shape[:-1] == Shape.SIGN)
    stops = signs[np.isin(tokens.codes[tokens.start[signs]], _STOPS)]
    is_short = tokens.end[stops - 1] - tokens.start[stops - 1] <= 3
    is_abbreviation = is_short & np.isin(tokens.shape[stops - 1], [Shape.TITLE, Shape.UPPER])
    stops = stops[~is_abbreviation & (tokens.shape[stops + 1] != Shape.LOWER)]
    stops += (tokens.shape[stops + 1] == Shape.SIGN) & (
        tokens.end[stops] == tokens.start[stops + 1]
    )  # A closing quotation mark.
    starts = np.sort(np.concatenate([stops + 1, np.flatnonzero(tokens.breaks == 2), tokens.bounds]))
    return starts[np.searchsorted(starts, first, "right") - 1], starts[
        np.searchsorted(starts, after)
    ]
