// Web Mercator, on a world that is WORLD pixels wide at zoom 0.

export const WORLD = 256;
const FARTHEST_LATITUDE = 85.0511;

/** @type {(point: Located) => Point} */
export function project({ lat, lon }) {
  const held = Math.max(-FARTHEST_LATITUDE, Math.min(lat, FARTHEST_LATITUDE));
  const north = Math.atanh(Math.sin((held * Math.PI) / 180)) / (2 * Math.PI);
  return { x: WORLD * (0.5 + lon / 360), y: WORLD * (0.5 - north) };
}

/** The offset from one x to another, the short way round the world.
 * @type {(from: number, to: number) => number} */
export const eastward = (from, to) => to - from - WORLD * Math.round((to - from) / WORLD);

/** @type {(one: Point, other: Point) => number} */
export const apart = (one, other) => Math.hypot(eastward(one.x, other.x), one.y - other.y);
