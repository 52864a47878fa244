// The shapes of places and of the model's cells.

import { number } from "atlas/base/format.js";
import { atlas, basePlaces } from "atlas/data/atlas.js";
import { project, WORLD } from "atlas/map/projection.js";

const OUTLINE_STEPS = 256;
const EQUATOR_KM = 40075;
/** How far off a roughly placed name may be, in a run that does not say. */
const ROUGH_KM = 160;

/** @type {Map<string | number, Shape>} */
const shapes = new Map();

/** @type {(key: string | number, make: () => Shape) => Shape} */
function cached(key, make) {
  const shape = shapes.get(key) ?? make();
  shapes.set(key, shape);
  return shape;
}

/** @param {Place} place */
export const outlineOf = ({ place_id }) => (place_id ? atlas.outlines[place_id] : undefined);

/** A place's outline, or else a circle of its reach.
 * @param {Place} place */
export const shapeOf = (place) =>
  cached(place.key, () => {
    const outline = outlineOf(place);
    return outline ? decodeOutline(outline) : circle(place, reachOf(place));
  });

/** @param {Place} place */
const radiusKm = (place) => place.radius_km ?? (place.place_id ? 0 : ROUGH_KM);

/** How far off a guess may be, with no more digits than a guess has.
 * @param {Place} place */
export const doubtKm = (place) => `about ${number(Number(radiusKm(place).toPrecision(2)))} km`;

/** A place's radius on the map.
 * @param {Place} place */
export function reachOf(place) {
  const stretch = 1 / Math.max(Math.cos((place.lat * Math.PI) / 180), 0.4);
  return (Math.max(radiusKm(place), 3) / EQUATOR_KM) * WORLD * stretch;
}

/** @type {(middle: Point, radius: number) => Shape} */
function circle({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  const box = { left: x - radius, right: x + radius, top: y - radius, bottom: y + radius };
  return { path, edge: path, closed: true, rough: true, ...box };
}

/** @type {(outline: Outline) => Shape} */
function decodeOutline({ closed, sizes, steps }) {
  const [path, edge] = [new Path2D(), new Path2D()];
  let [left, right, top, bottom] = [WORLD, 0, WORLD, 0];
  let [east, north, at] = [0, 0, 0];
  for (const size of sizes) {
    for (let point = 0; point < size; point++, at += 2) {
      east += steps[at];
      north += steps[at + 1];
      const { x, y } = project({ lat: north / OUTLINE_STEPS, lon: east / OUTLINE_STEPS });
      // Where a shape was cut, at the antimeridian or the map's edge, it has no border.
      const cut =
        (steps[at] === 0 && Math.abs(east) >= 180 * OUTLINE_STEPS - 1) || y > WORLD - 0.01;
      path[point ? "lineTo" : "moveTo"](x, y);
      edge[point && !cut ? "lineTo" : "moveTo"](x, y);
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
  }
  return { closed, path, edge, left, right, top, bottom };
}

/** @type {(cell: number) => Located} */
export function cellMiddle(cell) {
  const side = atlas.cellDegrees;
  const columns = Math.round(360 / side);
  const [row, column] = [Math.floor(cell / columns), cell % columns];
  return { lat: (row + 0.5) * side - 90, lon: (column + 0.5) * side - 180 };
}

/** @param {Located} point */
export function cellAt({ lat, lon }) {
  const side = atlas.cellDegrees;
  return Math.floor((lat + 90) / side) * Math.round(360 / side) + Math.floor((lon + 180) / side);
}

/** @param {number} cell */
export const cellShape = (cell) =>
  cached(cell, () => {
    const [{ lat, lon }, half] = [cellMiddle(cell), atlas.cellDegrees / 2];
    const { x: left, y: top } = project({ lat: lat + half, lon: lon - half });
    const { x: right, y: bottom } = project({ lat: lat - half, lon: lon + half });
    const path = new Path2D();
    path.rect(left, top, right - left, bottom - top);
    return { path, edge: path, closed: true, left, right, top, bottom };
  });

/** The country that a point lies in, if it is on land.
 * @param {Located} point */
export function countryAt(point) {
  const { x, y } = project(point);
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  const countries = basePlaces.filter(({ kind }) => kind === "country");
  return countries.find((place) => context?.isPointInPath(shapeOf(place).path, x, y, "evenodd"));
}
