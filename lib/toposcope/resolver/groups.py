"""Groups of mentions that mean one place, and how the text qualifies them.

A name keeps its meaning through a section of a few pages, unless the text qualifies it in two ways,
as in "Portland, Maine" and "Portland, Oregon", or a correction sets one mention apart.
"""

from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Flags, Floats, Indices, Mask
from toposcope.core.compilation import compiled
from toposcope.core.ragged import bounds_of, ranges
from toposcope.gazetteer.entries import Match
from toposcope.resolver.candidates import COUNTY, STATE, Candidates, Geography
from toposcope.resolver.cues import Link
from toposcope.resolver.relations import holds, spot
from toposcope.resolver.shards import Shard

# A section's names are all compared with each other. Those of travel books have up to about 160.
CROWDED = 250

_SECTION_PASSAGES = 8
_PLAIN, _QUALIFIER = -1, -2


class Groups(NamedTuple):
    """Groups in order of section. From `bounds[g]` on, group g has a slot for each candidate."""

    of_mention: Indices
    doc: Indices
    section: Indices
    word: Indices
    bounds: Indices
    candidate: Indices
    container: Indices  # The group that the text puts it in, as in "Zed, Texas", or -1.
    described: Mask  # Whether the text says what and where it is.
    orphan: Mask  # Whether none of its candidates lies in its container.
    qualified: Mask  # Of each slot: whether it agrees with a qualifier.
    series: Indices  # Of each mention: the list that it is an item of, as in "A, B and C", or -1.


def is_long(shard: Shard) -> Mask:
    """Which documents have several sections, and so a setting that moves."""
    passages = np.bincount(shard.passages["doc"].to_numpy(), minlength=len(shard.doc_ids))
    return passages >= 1.5 * _SECTION_PASSAGES


def sections_of(shard: Shard) -> Indices:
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


def _divide(owner: Indices, lengths: Indices, parts: Floats) -> Indices:
    """Each passage's part, when the `lengths` passages of each owner make `parts` equal parts."""
    counts = parts.astype(np.int64)
    within = (np.arange(len(owner)) - bounds_of(lengths)[owner]) * counts[owner] // lengths[owner]
    return np.asarray(bounds_of(counts)[owner] + within)


def group_mentions(shard: Shard, candidates: Candidates) -> Groups:
    name = candidates.number(
        shard.mentions["name"], shard.mention_doc_ids(), shard.column("start_char")
    )
    word, section = shard.column("word"), sections_of(shard)[shard.column("passage")]
    partner = np.minimum(np.arange(len(name)) + shard.column("to_partner"), len(name) - 1)
    qualified, orphan, loose = _qualifications(shard.column("link"), partner, name, candidates)
    firm = (qualified | orphan) & ~loose
    qualifies = np.bincount(partner[firm], minlength=len(name)) > 0
    role = np.select([firm, qualifies], [word[partner], _QUALIFIER], _PLAIN)
    role = _adopt_roles(section * np.int64(len(shard.words)) + word, role)
    is_corrected = np.append(candidates.corrected[candidates.bounds[:-1]], False)[name]
    keys = np.array([np.where(is_corrected, name, -1), role, word, section])
    order = np.lexsort(keys)
    is_new = np.diff(keys[:, order], prepend=-3).any(axis=0)
    of_mention, first = np.empty(len(order), np.int64), order[is_new]
    of_mention[order] = np.cumsum(is_new) - 1
    groups = _plain_groups(shard, candidates, name, first)
    groups.container[of_mention[firm]] = of_mention[partner[firm]]

    inner = qualified & ~loose
    return groups._replace(
        of_mention=of_mention,
        section=section[first],
        described=np.bincount(of_mention, shard.column("described"), len(first)) > 0,
        orphan=np.bincount(of_mention, orphan & ~loose, len(first)) > 0,
        qualified=_contained(
            groups, of_mention[inner], of_mention[partner[inner]], candidates.geography
        ),
        series=_series(shard.column("link"), firm | qualifies),
    )


def single_mentions(shard: Shard, candidates: Candidates) -> Groups:
    """Each mention as a group and a section of its own, as the published model has them."""
    name = candidates.number(
        shard.mentions["name"], shard.mention_doc_ids(), shard.column("start_char")
    )
    return _plain_groups(shard, candidates, name, np.arange(len(name)))


def _plain_groups(shard: Shard, candidates: Candidates, name: Indices, first: Indices) -> Groups:
    """A group for each of the mentions `first`, with nothing said of it."""
    lengths = np.append(np.diff(candidates.bounds), 0)[name[first]]
    slots, own = ranges(candidates.bounds[name[first]], lengths), np.arange(len(first))
    doc, word = shard.column("doc")[first], shard.column("word")[first]
    no, nor = np.zeros(len(own), bool), np.zeros(len(slots), bool)
    return Groups(
        own, doc, own, word, bounds_of(lengths), slots, np.full_like(own, -1), no, no, nor, own
    )


def _qualifications(
    link: Flags, partner: Indices, name: Indices, candidates: Candidates
) -> tuple[Mask, Mask, Mask]:
    """Which mentions their partner qualifies, which it would if the gazetteer had them, and which
    may instead be items of a list."""
    where, top = candidates.geography, np.append(candidates.bounds[:-1], -1)[name]
    level = np.append(where.level, -1)[top]
    is_short = np.append(candidates.table["match"].to_numpy() == Match.ABBREVIATION, False)[top]
    joined = np.isin(link, [Link.COMMA, Link.WITHIN, Link.DESCRIPTION])
    qualified = _any_contained(name, np.where(joined, name[partner], -1), candidates.bounds, where)
    orphan = (
        joined & (link != Link.WITHIN) & ~qualified & (level[partner] >= COUNTY) & (level < STATE)
    )
    placed = np.pad(qualified | orphan, 2)
    links = np.pad(link, 2)
    goes_on = np.isin(links[3:-1], [Link.COMMA, Link.LIST]) & ~placed[3:-1] & ~placed[4:]
    follows = (links[1:-3] == Link.COMMA) & ~placed[1:-3] & ~placed[:-4]
    return qualified, orphan, (link == Link.COMMA) & (goes_on | follows) & ~is_short[partner]


def _series(link: Flags, in_address: Mask) -> Indices:
    """Number the runs of names that have an "and" or a "to", or two commas."""
    joins = (
        np.isin(link, [Link.COMMA, Link.LIST, Link.ROUTE]) & ~in_address & ~np.roll(in_address, -1)
    )
    run = np.cumsum(~np.roll(joins, 1))
    length = np.bincount(run, joins * np.where(link == Link.COMMA, 1, 2))
    return np.where(length[run] >= 2, run, -1)


def _adopt_roles(scope: Indices, role: Indices) -> Indices:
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


@compiled
def _any_contained(name: Indices, outer: Indices, bounds: Indices, where: Geography) -> Mask:
    found = np.zeros(len(name), np.bool_)
    for mention in range(len(name)):
        if name[mention] >= 0 and outer[mention] >= 0:
            for area in range(bounds[outer[mention]], bounds[outer[mention] + 1]):
                if where.radius_km[area] > 0:
                    for part in range(bounds[name[mention]], bounds[name[mention] + 1]):
                        found[mention] |= holds(spot(where, area), spot(where, part))
    return found


@compiled
def _contained(groups: Groups, inner: Indices, outer: Indices, where: Geography) -> Mask:
    """Mark the slots of each pair of groups of which the inner lies in the outer."""
    marked = np.zeros(len(groups.candidate), np.bool_)
    for pair in range(len(inner)):
        for area in range(groups.bounds[outer[pair]], groups.bounds[outer[pair] + 1]):
            for part in range(groups.bounds[inner[pair]], groups.bounds[inner[pair] + 1]):
                if holds(spot(where, groups.candidate[area]), spot(where, groups.candidate[part])):
                    marked[area] = marked[part] = True
    return marked
