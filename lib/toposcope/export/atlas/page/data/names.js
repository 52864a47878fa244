// The names as the corpus writes them.

import { searchOf } from "atlas/base/search.js";
import { placeDetail, places } from "atlas/data/atlas.js";
import { load, once } from "atlas/data/chunks.js";

/** @type {() => Promise<Names>} */
export const loadNames = () => load("names");

/** For each place, how often it has each name. */
export const loadSpellings = once(async () => {
  const { name, uses, spellings } = await loadNames();
  const found = places.map(() => /** @type {Map<string, number>} */ (new Map()));
  spellings.place.forEach((place, row) => {
    found[place].set(spellings.name[row], 0);
  });
  uses.place.forEach((place, row) => {
    const written = name[uses.name[row]];
    found[place]?.set(written, (found[place].get(written) ?? 0) + uses.count[row]);
  });
  return found;
});

/** A place's names in the corpus, the commonest first.
 * @param {Map<string, number>} spellings */
export const commonest = (spellings) =>
  [...spellings].sort((one, other) => other[1] - one[1]).map(([name]) => name);

export const loadPlaceSearch = once(async () => {
  const spellings = await loadSpellings();
  return searchOf(places, (place) => [place.name, ...spellings[place.index].keys()], placeDetail);
});

/** Every use of the names that a correction with this key would apply to, possessives too.
 * @param {string} wanted */
export async function usesOf(wanted) {
  const { name, key, uses } = await loadNames();
  const applies = key.map(
    (own, row) => own === wanted || (own === `${wanted}s` && /['’]s$/.test(name[row])),
  );
  return uses.name.flatMap((own, row) =>
    applies[own] ? [{ place: uses.place[row], doc: uses.doc[row], count: uses.count[row] }] : [],
  );
}
