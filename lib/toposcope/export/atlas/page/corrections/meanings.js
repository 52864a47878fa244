// What a name can be corrected to: a place, a point, or no place.

import { degrees, joined, number } from "atlas/base/format.js";
import { ranked, searchOf } from "atlas/base/search.js";
import { looksNumeric, parsePoint } from "atlas/corrections/points.js";
import { placeDetail } from "atlas/data/atlas.js";
import { load, once, records } from "atlas/data/chunks.js";
import { loadPlaceSearch } from "atlas/data/names.js";
import { countryAt } from "atlas/map/shapes.js";

const MOST_OFFERED = 12;
/** A shorter number is more likely half of a point than an id. */
const SHORTEST_ID = 5;

/** `cells` are its part of a line of the corrections file.
 * @typedef {{name: string, detail: string, cells: Record<string, string>, point?: Located}} Meaning */

/** @type {Meaning} */
export const NO_PLACE = { name: "It is not a place", detail: "", cells: { place_id: "none" } };

const loadChoices = once(async () => {
  /** @type {Choices} */
  const { places, namesakes } = await load("choices");
  const all = records(places);
  const byKey = Map.groupBy(records(namesakes), ({ key }) => key);
  return { all, byKey, byId: new Map(all.map((place) => [place.place_id, place])) };
});

const loadChoiceSearch = once(async () => {
  const { all, byKey } = await loadChoices();
  const keys = Map.groupBy([...byKey.values()].flat(), ({ place }) => place);
  const others = (/** @type {number} */ row) => keys.get(row)?.map(({ key }) => key) ?? [];
  return searchOf(all, (place) => [place.name, ...others(place.index)], placeDetail);
});

/** @param {Located} point */
const pointCells = ({ lat, lon }) => ({
  lat: String(Number(lat.toFixed(4))),
  lon: String(Number(lon.toFixed(4))),
});

/** @type {(point: Located) => Meaning} */
export function pointMeaning(point) {
  const country = countryAt(point);
  const detail = country ? `in ${country.name}` : "in the sea, or on a small island";
  return { name: `The point ${degrees(point, 3)}`, detail, cells: pointCells(point), point };
}

/** A place that the next run's gazetteer may lack takes its point with it.
 * @type {(places: Entry[]) => Promise<Meaning[]>} */
async function meaningsOf(places) {
  const { byId } = await loadChoices();
  const distinct = new Map(
    places.filter((place) => place.place_id).map((place) => [place.place_id, place]),
  );
  return [...distinct.values()].slice(0, MOST_OFFERED).map((place) => {
    const population = byId.get(place.place_id)?.population;
    return {
      name: place.name,
      detail: joined(
        placeDetail(place),
        Boolean(population) && `${number(population ?? 0)} people`,
        degrees(place, 1),
      ),
      cells: {
        place_id: String(place.place_id),
        ...(population === undefined && pointCells(place)),
      },
      point: place,
    };
  });
}

/** The gazetteer's places with a name's key, after some others.
 * @type {(key: string, first: Entry[]) => Promise<Meaning[]>} */
export async function namesakesOf(key, first) {
  const { all, byKey } = await loadChoices();
  const namesakes = (byKey.get(key) ?? []).map(({ place }) => all[place]);
  return meaningsOf([...first, ...ranked([namesakes], (place) => place.population)]);
}

/** What a typed name, point or id may mean, or else what is wrong with it.
 * @type {(typed: string) => Promise<Meaning[] | string>} */
export async function meaningsOfTyped(typed) {
  if (/^-?\d{1,15}$/.test(typed) && typed.length >= SHORTEST_ID) {
    const known = (await loadChoices()).byId.get(Number(typed));
    const detail = "The atlas cannot check it. A run stops if its gazetteers lack this id.";
    return known
      ? meaningsOf([known])
      : [{ name: `The place ${typed}`, detail, cells: { place_id: typed } }];
  }
  if (looksNumeric(typed)) {
    const point = parsePoint(typed);
    return typeof point === "string" ? point : [pointMeaning(point)];
  }
  const [inCorpus, inGazetteer] = await Promise.all([loadPlaceSearch(), loadChoiceSearch()]);
  const [own, others] = [inCorpus(typed), inGazetteer(typed)];
  const found = await meaningsOf(
    own.flatMap((group, closeness) => [
      ...ranked([group], (place) => place.mentions),
      ...ranked([others[closeness]], (place) => place.population),
    ]),
  );
  const advice =
    "The atlas knows the corpus's places, their namesakes and the world's larger places, and none " +
    "of them matches. Click the map, or type coordinates or a GeoNames id.";
  return found.length ? found : advice;
}
