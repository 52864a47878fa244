// The chunk that the first view needs.

import { load, loadRows, records } from "atlas/data/chunks.js";
import { project } from "atlas/map/projection.js";

/** @type {Index} */
export const atlas = await load("index");

/** @type {(table: Columns<Place>) => Place[]} */
function placesOf(table) {
  const all = records(table);
  for (const place of all) {
    Object.assign(place, project(place));
    place.key ??= String(place.place_id);
  }
  return all;
}

export const places = placesOf(atlas.places);
export const basePlaces = placesOf(atlas.base);
export const isSample = atlas.documents.drawn < atlas.documents.all;

/** @param {string} key */
export const placeWithKey = (key) => places.find((place) => place.key === key);

/** What kind of place it is and where, which tells it from its namesakes.
 * @param {Entry} place */
export function placeDetail({ place_id, name, kind, state, country }) {
  if (!place_id) return "placed only roughly";
  const inState = kind !== "state" && kind !== "country" && state !== name && state;
  const inCountry = kind !== "country" && country && (atlas.countries[country] ?? country);
  return [kind === "other" ? "place" : kind, inState, inCountry].filter(Boolean).join(", ");
}

/** A place's quoted mentions, in reading order.
 * @type {(place: Place) => Promise<Mention[]>} */
export const loadMentions = (place) =>
  loadRows("mentions", atlas.firstPlaces, "place", place.index);
