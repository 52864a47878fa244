// What the filters leave: documents by their metadata, and mentions by confidence and kind.

import { notice } from "atlas/base/dom.js";
import { counted, joined, number, outOf } from "atlas/base/format.js";
import { wordsOf } from "atlas/base/search.js";
import { get, getAll, keys } from "atlas/base/state.js";
import { atlas, isSample, places } from "atlas/data/atlas.js";
import { load } from "atlas/data/chunks.js";
import { loadDocuments, valuesOf } from "atlas/data/documents.js";

/** @type {Record<FilterGroup, RegExp>} */
const FILTER_KEYS = {
  documents: /^(is|has|from|to)\./,
  confidence: /^confidence$/,
  mentions: /^(demonyms|rough)$/,
};

/** @type {FilterGroup[]} */
export const ALL_FILTERS = ["documents", "confidence", "mentions"];

/** @param {FilterGroup[]} groups */
export const activeFilters = (groups) =>
  keys().filter((key) => groups.some((group) => FILTER_KEYS[group].test(key)));

/** The state's tests of one field, whose keys start with `prefix`. A date may lack its day or month.
 * @type {(field: Field, prefix: string) => ((value: Value) => boolean)[]} */
function testsOf({ name, type }, prefix) {
  const [has, from, to] = ["has", "from", "to"].map((test) => get(`${prefix}${test}.${name}`));
  const among = new Set(getAll(`${prefix}is.${name}`));
  const folded = (/** @type {Value} */ value) => wordsOf(String(value)).join(" ");
  /** @type {(value: Value, limit: string) => number} */
  const beyond = (value, limit) => {
    if (type !== "date") return Number(value) - Number(limit);
    const shared = Math.min(String(value).length, limit.length);
    return String(value).slice(0, shared).localeCompare(limit.slice(0, shared));
  };
  /** @type {((value: Value) => boolean)[]} */
  const tests = [];
  if (among.size) tests.push((value) => among.has(String(value)));
  if (has) tests.push((value) => folded(value).includes(folded(has)));
  if (from) tests.push((value) => beyond(value, from) >= 0);
  if (to) tests.push((value) => beyond(value, to) <= 0);
  return tests;
}

/** The documents that pass the state's tests of some fields.
 * @type {(documents: Documents, fields?: Field[], prefix?: string) => Doc[]} */
export function passingDocuments(documents, fields = documents.fields, prefix = "") {
  const tests = fields.flatMap((field) => testsOf(field, prefix).map((test) => ({ field, test })));
  const drawn = documents.all.slice(0, atlas.documents.drawn);
  return drawn.filter((doc) => tests.every(({ field, test }) => valuesOf(field, doc).some(test)));
}

/** A test of a mention's confidence, of its being a demonym, and of its document if some are given.
 * @type {(among?: Doc[]) => (doc: number, percent: number, demonym: boolean | number) => boolean} */
export function mentionTest(among) {
  const rows = among && new Set(among.map((doc) => doc.index));
  const [least, demonyms] = [Number(get("confidence")) || 0, Boolean(get("demonyms"))];
  return (doc, percent, demonym) =>
    percent >= least && (demonyms || !demonym) && (!rows || rows.has(doc));
}

/** Call `count` for the mentions that pass the filters, place by place.
 * @type {(among: Doc[] | undefined, count: (place: number, doc: number, mentions: number) => void) => Promise<void>} */
export async function countMentions(among, count) {
  /** @type {Columns<Count>} */
  const { place, doc, percent, demonym, count: mentions } = await load("counts");
  const passes = mentionTest(among);
  for (let row = 0; row < place.length; row++) {
    if (passes(doc[row], percent[row], demonym[row])) count(place[row], doc[row], mentions[row]);
  }
}

/** Every place's tally in some documents, in the order of `places`.
 * @type {(among: Doc[] | undefined) => Promise<Tally[]>} */
export async function tallyIn(among) {
  const tallies = places.map((place) => ({ place, mentions: 0, documents: 0, last: -1 }));
  await countMentions(among, (place, doc, mentions) => {
    const tally = tallies[place];
    tally.mentions += mentions;
    tally.documents += Number(doc !== tally.last);
    tally.last = doc;
  });
  return tallies;
}

/** The tallies of the places that are mentioned, the most mentioned first.
 * @param {Tally[]} tallies */
export const mentioned = (tallies) =>
  tallies
    .filter(({ mentions }) => mentions > 0)
    .sort((one, other) => other.mentions - one.mentions);

/** A roughly placed name lies on the place that its passage is set in, and would hide it.
 * @param {Tally[]} tallies */
export const drawable = (tallies) =>
  get("rough") ? tallies : tallies.filter(({ place }) => place.place_id);

/** What passes the filters, or within one book, the filters on mentions.
 * @param {Doc} [book] */
export async function select(book) {
  const isNarrowed = activeFilters(["documents"]).length > 0;
  const among = book ? [book] : isNarrowed ? passingDocuments(await loadDocuments()) : undefined;
  const recounted = Boolean(among || get("confidence") || get("demonyms"));
  const tallies = recounted
    ? await tallyIn(among)
    : places.map((place) => ({ place, mentions: place.mentions, documents: place.documents }));
  const found = mentioned(tallies);
  const sampled = recounted && !book && isSample;
  const beyondLimit = recounted
    ? 0
    : atlas.allPlaces - places.filter((place) => place.place_id).length;
  const known = found.filter(({ place }) => place.place_id).length + beyondLimit;
  const { all, drawn } = atlas.documents;
  const summary = joined(
    outOf(among?.length ?? (sampled ? drawn : all), all, "document"),
    counted(known, "place"),
  );
  return { among, tallies, found, sampled, summary };
}

/** @param {string} opening */
export function sampleNotice(opening) {
  const { drawn, all } = atlas.documents;
  return (
    isSample &&
    notice(`${opening} a random sample of ${number(drawn)} of the ${number(all)} documents.`)
  );
}
