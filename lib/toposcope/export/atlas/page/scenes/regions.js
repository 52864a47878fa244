// Regions on the map, as shaded cells.

import { atlas } from "atlas/data/atlas.js";
import { project } from "atlas/map/projection.js";
import { cellShape } from "atlas/map/shapes.js";

/** @typedef {{region: Region, fill: string, tip: string, weight?: number, opacity?: number}} Shaded */

/** @type {(shaded: Shaded[], open: (region: Region) => unknown) => Area[]} */
export const cellAreas = (shaded, open) =>
  shaded.map(({ region, fill, tip, opacity = 0.86 }) => ({
    shape: () => cellShape(region.cell),
    fill,
    opacity,
    swells: opacity > 0.8,
    stroke: "#fff",
    width: 0.5,
    open: () => open(region),
    tip: () => `${region.label}: ${tip}`,
  }));

/**
 * @param {Shaded[]} shaded the most important first
 * @param {{open: (region: Region) => unknown, chosen?: Region, labelled?: number}} options
 * @returns {Scene}
 */
export function regionsScene(shaded, { open, chosen, labelled = 12 }) {
  const first = shaded.slice(0, labelled).map(({ region }) => region);
  const named = [...new Set(chosen ? [chosen, ...first] : first)];
  const over = cellAreas(shaded, open);
  if (chosen)
    over.push({ shape: () => cellShape(chosen.cell), stroke: atlas.palette.ROUTE, width: 2.5 });
  const reach = 1.5 * atlas.cellDegrees;
  return {
    over,
    labels: named.map((region) => ({
      ...project(region),
      cell: cellShape(region.cell),
      text: region.label.split(", ")[0],
      look: region === chosen ? "strong" : "dot",
      open: () => open(region),
    })),
    keepClear: named.slice(0, 24).map((region) => cellShape(region.cell)),
    focus: shaded.map(({ region, weight }) => ({ ...project(region), weight, reach })),
  };
}
