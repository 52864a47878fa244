// Choosing the part of the world that a view opens on.

import { sum } from "atlas/base/format.js";
import { WORLD } from "atlas/map/projection.js";

const FRAMED_SHARE = 0.9;
const ALWAYS_FRAMED = 12;
const CLOSEST_ZOOM = 7;
/** The pixels at the bottom of the map that the legend covers. */
const LEGEND = 50;
/** From Alaska to New Zealand, with the Pacific cut east of Samoa. */
const WHOLE = { left: 0.03 * WORLD, right: 1.03 * WORLD, top: 0.22 * WORLD, bottom: 0.68 * WORLD };

/**
 * The middle and the zoom that show the heaviest points, and nearly all of the weight.
 * @param {Focus[]} points
 * @param {Point} size of the map, in pixels
 */
export function framing(points, size) {
  const { left, right, top, bottom } = points.length ? boxAround(heaviest(points)) : WHOLE;
  const margin = right - left < WORLD ? 1.15 : 1;
  const across = size.x / Math.min((right - left) * margin, WORLD);
  const down = Math.max(size.y - LEGEND, 40) / ((bottom - top) * margin);
  const zoom = Math.min(Math.floor(20 * Math.log2(Math.min(across, down))) / 20, CLOSEST_ZOOM);
  return { x: (left + right) / 2, y: (top + bottom) / 2 + LEGEND / 2 / 2 ** zoom, zoom };
}

/** @param {Focus[]} points */
function heaviest(points) {
  const weightOf = (/** @type {Focus} */ point) => point.weight ?? 1;
  const ordered = points.toSorted((one, other) => weightOf(other) - weightOf(one));
  const total = sum(points.map(weightOf));
  let passed = 0;
  return ordered.filter((point, rank) => {
    const needed = passed < FRAMED_SHARE * total || point.weight === undefined;
    passed += weightOf(point);
    return needed || (rank < ALWAYS_FRAMED && weightOf(point) > total / 50);
  });
}

/** The world is cut where the points leave the widest gap.
 * @type {(points: Focus[]) => Box} */
function boxAround(points) {
  const xs = points.map(({ x }) => x).sort((one, other) => one - other);
  const gaps = xs.map((x, at) => x - (xs[at - 1] ?? xs[xs.length - 1] - WORLD));
  const widest = gaps.reduce((best, gap, at) => (gap > gaps[best] ? at : best), 0);
  // A narrow gap may be the Atlantic, and readers know the world cut in the Pacific.
  const isWorldwide = gaps[widest] < WORLD / 6;
  const west = isWorldwide ? WHOLE.left : xs[widest];
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { x: own, y, reach = 0 } of points) {
    const x = own < west ? own + WORLD : own;
    box.left = Math.min(box.left, x - reach);
    box.right = Math.max(box.right, x + reach);
    box.top = Math.min(box.top, y - reach);
    box.bottom = Math.max(box.bottom, y + reach);
  }
  return isWorldwide ? { ...box, left: WHOLE.left, right: WHOLE.right } : box;
}
