"""Groups of mentions that mean one place, and what their own wording says about which.

A name keeps its meaning through a section of a few pages, unless the text qualifies it in two ways,
as in "Portland, Maine" and "Portland, Oregon".
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.compilation import compiled
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.variants import Variant
from toposcope.model.candidates import COUNTY, STATE, Candidates, Geography
from toposcope.model.cues import KINDS, Link
from toposcope.model.factors import Features
from toposcope.model.relations import holds, spot
from toposcope.model.shards import Shard
from toposcope.ragged import Array, bounds_of, owners_of, ranges

# A section's names are all compared with each other. Those of travel books have up to about 160.
CROWDED = 250

_SECTION_PASSAGES = 8
_PLAIN, _QUALIFIER = -1, -2
_SPOKEN_IN = {
    "en": "US GB IE CA AU NZ",
    "de": "DE AT CH LI",
    "pt": "PT BR AO MZ CV",
}


class Groups(NamedTuple):
    """Groups in order of section. From `bounds[g]` on, group g has a slot for each candidate."""

    of_mention: Array
    doc: Array
    section: Array
    word: Array
    bounds: Array
    candidate: Array
    holder: Array  # The group that the text puts it in, as in "Zed, Texas", or -1.


class Wording(NamedTuple):
    slots: Features
    described: Array  # Whether the text says of each group what and where it is.
    unknown: Features  # Of each group's being a place that the gazetteer lacks.


def sections_of(shard: Shard) -> Array:
    """Each passage's section. A document's sections are of about equal length.

    One that is crowded with different names, as only a list is, is divided further.
    """
    doc = shard.passages["doc"].to_numpy()
    lengths = np.bincount(doc, minlength=len(shard.doc_ids))
    section = _divide(doc, lengths, np.maximum(np.rint(lengths / _SECTION_PASSAGES), 1))
    lengths, words = np.bincount(section), max(len(shard.words), 1)
    pairs = np.unique(section[shard.column("passage")] * words + shard.column("word"))
    names = np.bincount(pairs // words, minlength=len(lengths))
    longest = np.maximum(CROWDED * lengths // np.maximum(names, 1), 1)
    return _divide(section, lengths, np.ceil(lengths / longest))


def _divide(owner: Array, lengths: Array, parts: Array) -> Array:
    """Each passage's part, when the `lengths` passages of each owner make `parts` equal parts."""
    parts = parts.astype(np.int64)
    within = (np.arange(len(owner)) - bounds_of(lengths)[owner]) * parts[owner] // lengths[owner]
    return np.asarray(bounds_of(parts)[owner] + within)


def group_mentions(shard: Shard, candidates: Candidates) -> tuple[Groups, Wording]:
    name = candidates.number(shard.mentions["name"], shard.mention_doc_ids())
    word, section = shard.column("word"), sections_of(shard)[shard.column("passage")]
    partner = np.minimum(np.arange(len(name)) + shard.column("reach"), len(name) - 1)
    qualified, orphan, loose = _qualifications(shard.column("link"), partner, name, candidates)
    firm = (qualified | orphan) & ~loose
    qualifies = np.bincount(partner[firm], minlength=len(name)) > 0
    role = np.select([firm, qualifies], [word[partner], _QUALIFIER], _PLAIN)
    role = _adopt_roles(section * np.int64(len(shard.words)) + word, role)
    order = np.lexsort((role, word, section))
    is_new = np.diff([section[order], word[order], role[order]], prepend=-3).any(axis=0)
    of_mention, first = np.empty(len(order), np.int64), order[is_new]
    of_mention[order] = np.cumsum(is_new) - 1
    lengths = np.append(np.diff(candidates.bounds), 0)[name[first]]
    slots = ranges(candidates.bounds[name[first]], lengths)
    doc = shard.column("doc")[first]
    holder = np.full(len(first), -1)
    holder[of_mention[firm]] = of_mention[partner[firm]]
    described = np.bincount(of_mention, shard.column("described"), len(first)) > 0
    groups = Groups(of_mention, doc, section[first], word[first], bounds_of(lengths), slots, holder)
    features = _cue_features(shard, groups, candidates)
    for label, chosen in (
        ("qualified", qualified & ~loose),
        ("loosely_qualified", qualified & loose),
    ):
        pairs = np.flatnonzero(chosen)
        features[label] = _contained(
            groups, of_mention[pairs], of_mention[partner[pairs]], candidates.geography
        )
    prominence = candidates.table["prominence"].to_numpy()[slots]
    # A place that needs explaining is seldom the famous one.
    features["described_prominence"] = described[owners_of(groups.bounds)] * np.clip(
        prominence, 0, 20
    )
    fame = np.append(prominence, 0)[np.where(lengths, groups.bounds[:-1], -1)]
    unknown = {
        "unknown": np.ones(len(first)),
        "unknown_company": _lacking_share(groups, candidates),
        # A short name that many places bear is likely to be borne by one more.
        "unknown_namesakes": np.log(np.clip(lengths, 1, 12)),
        "unknown_length": np.log(np.clip(pc.utf8_length(shard.words.take(word[first])), 4, 14) / 7),
        "unknown_famous": np.clip(fame - 3, 0, 5) * ~described * (holder < 0),
        "unknown_described": described,
        "unknown_orphan": np.bincount(of_mention, orphan & ~loose, len(first)) > 0,
    }
    return groups, Wording(features, described, unknown)


def _qualifications(
    link: Array, partner: Array, name: Array, candidates: Candidates
) -> tuple[Array, Array, Array]:
    """Which mentions their partner qualifies, which it would if the gazetteer had them, and which
    may instead be items of a list."""
    where, top = candidates.geography, np.append(candidates.bounds[:-1], -1)[name]
    level = np.append(where.level, -1)[top]
    is_short = np.append(candidates.table["match"].to_numpy() == Match.ABBREVIATION, False)[top]
    joined = np.isin(link, [Link.COMMA, Link.WITHIN, Link.DESCRIPTION])
    qualified = _any_contained(joined, name, name[partner], candidates.bounds, where)
    orphan = (
        joined & (link != Link.WITHIN) & ~qualified & (level[partner] >= COUNTY) & (level < STATE)
    )
    placed = np.pad(qualified | orphan, 2)
    links = np.pad(link, 2)
    goes_on = np.isin(links[3:-1], [Link.COMMA, Link.LIST]) & ~placed[3:-1] & ~placed[4:]
    follows = (links[1:-3] == Link.COMMA) & ~placed[1:-3] & ~placed[:-4]
    return qualified, orphan, (link == Link.COMMA) & (goes_on | follows) & ~is_short[partner]


def _adopt_roles(scope: Array, role: Array) -> Array:
    """A bare name takes the role of the last qualified one in its scope, or else of the next."""
    order = np.argsort(scope, kind="stable")
    scope, roles, at = scope[order], role[order], np.arange(len(order))
    before = np.maximum.accumulate(np.where(roles >= 0, at, 0))
    after = np.minimum.accumulate(np.where(roles >= 0, at, len(at) - 1)[::-1])[::-1]
    for source in (before, after):
        adopts = (roles == _PLAIN) & (scope[source] == scope) & (role[order][source] >= 0)
        roles = np.where(adopts, role[order][source], roles)
    adopted = np.empty_like(role)
    adopted[order] = roles
    return adopted


def _lacking_share(groups: Groups, candidates: Candidates) -> Array:
    """The share of the section's other names that the gazetteer lacks: how thin it is here."""
    written = candidates.table["variant"].to_numpy()[groups.candidate] <= Variant.REWORDED
    lacking = np.bincount(owners_of(groups.bounds), written, len(groups.doc)) == 0
    others = np.bincount(groups.section)[groups.section] - 1
    return np.asarray(
        (np.bincount(groups.section, lacking)[groups.section] - lacking) / (others + 3)
    )


def _cue_features(shard: Shard, groups: Groups, candidates: Candidates) -> Features:
    group, size = owners_of(groups.bounds), len(groups.doc)
    uses = np.bincount(groups.of_mention, minlength=size)

    def share(cue: Array) -> Array:
        return np.sqrt(np.bincount(groups.of_mention, cue, size) / np.maximum(uses, 1))[group]

    table = candidates.table.select(["kind", "country"]).take(groups.candidate)
    kind = pc.index_in(table["kind"], pa.array(KINDS)).fill_null(0).to_numpy()
    said = shard.column("kind")
    is_town, is_wild = kind == KINDS.index("town"), kind >= KINDS.index("river")
    is_wild |= np.asarray(pc.is_in(table["kind"], pa.array(["sea", "region"])))
    spoken = np.zeros(len(group), bool)
    for language, countries in _SPOKEN_IN.items():
        in_language = np.asarray(pc.equal(shard.languages, language))[groups.doc[group]]
        spoken |= in_language & np.asarray(pc.is_in(table["country"], pa.array(countries.split())))
    return {
        "kind_said": sum(share(said == code) * (kind == code) for code in range(1, len(KINDS))),
        "the_feature": share(shard.column("after_the")) * is_wild,
        "at_town": share(shard.column("after_at")) * is_town,
        "language": spoken,
    }


@compiled
def _any_contained(
    joined: Array, name: Array, outer: Array, bounds: Array, where: Geography
) -> Array:
    found = np.zeros(len(name), np.bool_)
    for mention in np.flatnonzero(joined):
        if name[mention] >= 0 and outer[mention] >= 0:
            for area in range(bounds[outer[mention]], bounds[outer[mention] + 1]):
                if where.radius_km[area] > 0:
                    for part in range(bounds[name[mention]], bounds[name[mention] + 1]):
                        found[mention] |= holds(spot(where, area), spot(where, part))
    return found


@compiled
def _contained(groups: Groups, inner: Array, outer: Array, where: Geography) -> Array:
    """Mark the slots of each pair of groups of which the inner lies in the outer."""
    marked = np.zeros(len(groups.candidate), np.bool_)
    for pair in range(len(inner)):
        for area in range(groups.bounds[outer[pair]], groups.bounds[outer[pair] + 1]):
            for part in range(groups.bounds[inner[pair]], groups.bounds[inner[pair] + 1]):
                if holds(spot(where, groups.candidate[area]), spot(where, groups.candidate[part])):
                    marked[area] = marked[part] = True
    return marked
