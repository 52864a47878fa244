"""Turning the teachers' entities into toposcope's labels.

A book's model-labelled names overrule its teacher. For the other names, all their uses in the text
have a say, and what stays doubtful is left out of training.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from examples import NOT_PLACE, UNSURE, Example, Span, sentences
from texts import Entity, Text, book_names

from toposcope import languages
from toposcope.tagging.builtin import known

_TITLE = re.compile(
    r"\b(Mrs?|Dr|Sir|Lord|Lady|Miss|Capt(ain)?|Col(onel)?|Gen(eral)?|King|Queen"
    r"|(Duke|Duchess|Earl|Countess|Marquis|Prince|Princess) of)\.? $"
)
_GENERIC = (
    "Bay Bridge Canyon Cove Creek Desert Falls Fiord Fjord Glacier Gulch Harbour Harbor Hills "
    "Island Islands Lagoon Lake Mountain Mountains Park Pass Peak Plain Plains Range River Road "
    "Sound Spring Springs Strait Straits Street Valley"
).replace(" ", "|")
_ENDING = re.compile(rf"(?:['’]s)? (?:{_GENERIC})\b(?! [A-Z])")
_FEATURE = re.compile(rf"(?:Mount|Lake|Cape|Fort|Port) [A-Z]\w+|[A-Z][\w'’]+ (?:{_GENERIC})")
# What shows a rare name to be a people's, a ship's or a thing's, before it and after it.
_NO_PLACE = (
    re.compile(
        r"\b(tribes? of( the)?|species of|genus|kind of|the word|on board( of)?( the)?|"
        r"steamer|steamship|ship|brig|schooner|frigate|god|goddess|among(st)? the) [\"“‘']?$"
    ),
    re.compile(r" (tribes?|Indians|language|dialect|trees?|family|dynasty)\b"),
)
_CAPITALISED = re.compile(r"\b[A-ZÀ-ÖØ-Þ]\w+(?:-\w+)*")
_GOLD_PART = re.compile(r"(?:the )?([^\W\d_][^,\d]*(?<![\s:;]))")
_BY_KIND = {"place": "LOC", "person": "PER", "people": "MISC", "other": NOT_PLACE, "word": "O"}
_BY_KIND |= {"demonym": "DEM", "fragment": UNSURE}

_codes: dict[str, int] = {}


def look_up(names: Iterable[str]) -> None:
    """Prepare `code` for many names, which is far quicker than asking for one at a time."""
    new = list(set(names) - _codes.keys())
    _codes.update(zip(new, known.codes_of(new).tolist(), strict=True))


def code(name: str) -> int:
    if name not in _codes:
        look_up([name])
    return _codes[name]


def prominence(name: str) -> int:
    """From 0 for an unknown name to 7 for a country."""
    return 0 if code(name) & known.PLURAL else code(name) >> known.LEVEL_SHIFT & 7


class Conventions:
    """The labels of one language's texts. `common` has the words that are mostly in lower case."""

    def __init__(self, language: str, common: set[str]) -> None:
        self.language, self.common, self.books = language, common, book_names(language)
        self.demonyms = languages.demonyms(language)
        locatives = (
            "at in near"
            if language == "en"
            else " ".join(languages.words("cues.locatives", language))
        )
        self.locative = re.compile(rf"\b(?:{locatives.replace(' ', '|')}) $", re.IGNORECASE)
        spoken = "|".join(languages.words("demonyms.before_language", language))
        self.spoken = re.compile(rf"\b(?:{spoken}) (?:le |l['’]|el |il |o )?$", re.IGNORECASE)
        kinds = defaultdict(set)
        for names in self.books.values():
            for name, kind in names.items():
                kinds[name].add(kind)
        # What is a people or a plain word in one book is so in all.
        general = [{"people"}, {"word"}, {"demonym"}, {"fragment"}]
        self.everywhere = {name: min(own) for name, own in kinds.items() if own in general}

    def example(self, text: Text) -> Example:
        entities = text.entities + list(self._passed_over(text))
        look_up(map(text.name, entities))
        kinds = self.everywhere | self.books.get(text.doc, {})
        sums, uses = Counter[str](), Counter(map(text.name, entities))
        for entity in entities:
            sums[text.name(entity)] += entity.toponym
        spans = list(_gold(text))
        for entity in entities:
            name = text.name(entity)
            label = self._label(text, entity, kinds.get(name), sums[name] / uses[name])
            start, end, label = self._amended(text, entity, label, name in kinds)
            if text.gold and label in ("LOC", UNSURE):  # Labellers pass over some places.
                sure = prominence(name) >= 5 or self.language == "en"
                label = UNSURE if sure else NOT_PLACE
            spans.append((start, end, label))
        spans += self._demonyms(text.text)
        rest = NOT_PLACE if text.gold else "O"
        return Example(text.source, self.language, list(sentences(text.text, spans, rest)))

    def _passed_over(self, text: Text) -> Iterator[Entity]:
        """The capitalised words outside the entities that may be names all the same."""
        edges = [0, *(edge for entity in text.entities for edge in entity[:2]), len(text.text)]
        places = self.books.get(text.doc, {})
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            for word in _CAPITALISED.finditer(text.text, start, end):
                name = word[0].lower()
                doubtful = self.language not in ("en", "de") and name not in self.common
                if doubtful or (places.get(name) == "place" and name not in self.common):
                    yield Entity(*word.span(), "O", 0)

    def _label(self, text: Text, entity: Entity, kind: str | None, usual: float) -> str:
        name, before = text.name(entity), text.text[max(0, entity.start - 14) : entity.start]
        led = bool(self.locative.search(before))
        if kind == "place" and _TITLE.search(before):
            return "PER"
        if kind in ("person", "other") and entity.label == "LOC" and led and prominence(name) >= 4:
            return "LOC" if self.language == "en" else UNSURE  # A book may hold both Bombays.
        if kind == "place" and name in self.common and entity.label != "LOC" and not led:
            return UNSURE
        if kind in _BY_KIND:
            return _BY_KIND[kind]
        if self.language not in ("en", "de", "pt"):
            return self._checked(name, entity.label, usual, led)
        if prominence(name) < 4 and not kind and _is_no_place(text.text, entity):
            return UNSURE if entity.label == "DEM" else NOT_PLACE
        chance = entity.toponym if kind else (entity.toponym + usual) / 2
        if entity.label in ("LOC", "DEM"):
            return entity.label if chance > 0.6 else UNSURE
        return entity.label if chance < 0.3 else "LOC" if usual > 0.7 and led else UNSURE

    def _checked(self, name: str, label: str, usual: float, led: bool) -> str:
        """What spaCy and the gazetteer agree on. On old books spaCy is a weak teacher."""
        words = re.findall(r"\w+", name)
        if name in self.demonyms and prominence(name) < 5:
            return "MISC"
        if all(word in self.common for word in words):
            sure = label == "LOC" and prominence(name) >= 4 and len(words) > 1
            return "LOC" if sure else UNSURE if label == "LOC" and (led or words[1:]) else NOT_PLACE
        if prominence(name) >= 3 and usual > 0.5 and (label == "LOC" or led):
            return "LOC"
        if label == "LOC":
            return "LOC" if led and usual > 0.8 and len(words) == 1 else UNSURE
        doubtful = usual > 0.2 or label == "O" or (len(words) == 1 and (led or code(name)))
        return UNSURE if doubtful else label

    def _amended(self, text: Text, entity: Entity, label: str, is_labelled: bool) -> Span:
        """English demonyms, peoples and languages, and names with a generic word."""
        start, end, name = entity.start, entity.end, text.name(entity)
        before, after = text.text[max(0, start - 14) : start], text.text[end : end + 14]
        if self.language != "en":
            return start, end, "DEM" if name in self.demonyms and self.language == "nl" else label
        if name not in self.common and (ending := _ENDING.match(text.text, end)):
            return start, ending.end(), UNSURE if label == "DEM" else "LOC"
        if not is_labelled and _FEATURE.fullmatch(text.text, start, end):
            return start, end, "LOC" if label == "LOC" or entity.toponym > 0.1 else UNSURE
        if label == "DEM" or (
            label == "LOC" and code(name) & known.DEMONYM and prominence(name) < 5
        ):
            is_people = re.search(r"(an|i|e|d|b|k|n|l|t)s$|[hac]m[ae]n$", name)
            is_language = re.match(
                r" (language|tongue|word|translation|version)|-speak", after
            ) or (self.spoken.search(before) and re.match(r"[,.;:)]| (and|as|or|to|is)\b", after))
            label = "MISC" if is_people or is_language else "DEM"
        return start, end, label

    def _demonyms(self, text: str) -> Iterator[Span]:
        for word in re.finditer(r"\b[^\W\d]{4,}", text) if self.demonyms else ():
            if word[0] in self.demonyms:
                before = text[max(0, word.start() - 14) : word.start()]
                yield *word.span(), "MISC" if self.spoken.search(before) else "DEM"


def _is_no_place(text: str, entity: Entity) -> bool:
    before, after = _NO_PLACE
    led = before.search(text, max(0, entity.start - 20), entity.start)
    return bool(led or after.match(text, entity.end)) and " " not in text[entity.start : entity.end]


def _gold(text: Text) -> Iterator[Span]:
    """The labellers' places, cut at commas and without house numbers."""
    joined: list[tuple[int, int]] = []
    for start, end in text.gold or ():  # The Dutch newspapers mark each word of a name apart.
        goes_on = text.language == "nl" and joined and text.text[joined[-1][1] : start] == " "
        joined.append((joined.pop()[0] if goes_on else start, end))
    for start, end in joined:
        for part in _GOLD_PART.finditer(text.text, start, end):
            name = part[1].removesuffix(".") if len(part[1]) > 7 else part[1]
            yield part.start(1), part.start(1) + len(name), UNSURE if name.islower() else "LOC"
