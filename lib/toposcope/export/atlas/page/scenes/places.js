// Places on the map: dots, shaded countries, and rings for the names that are placed only roughly.

import { counted, number, stepOf } from "atlas/base/format.js";
import { atlas, placeDetail } from "atlas/data/atlas.js";
import { colourKey, countBreaks, dotScale, roughKey } from "atlas/map/legend.js";
import { outlineOf, reachOf, shapeOf } from "atlas/map/shapes.js";

const { LAND, WATER, WATERS, DOT, BORDER, ROUTE } = atlas.palette;
const OUTLINED_KINDS = ["state", "county", "district"];
/** An area's label gives way to that of a town with this share of its mentions. */
const AREA_PRECEDENCE = 0.2;

/**
 * @typedef {object} Options
 * @property {(place: Place) => unknown} open
 * @property {Tally} [chosen]
 * @property {Tally[]} [scale] the tallies that set the scale, if they are more than those shown
 * @property {number} [factor] what a tally is multiplied by, on this map
 * @property {string} [unit]
 */

/** @type {(tallies: Tally[], options: Options) => Scene} */
export function placesScene(tallies, { open, chosen, scale = tallies, factor = 1, unit = "" }) {
  const largest = (/** @type {boolean} */ isArea) =>
    scale.reduce(
      (most, each) => (each.place.is_area === isArea ? Math.max(most, each.mentions) : most),
      0,
    );
  const breaks = countBreaks(largest(true));
  const { sizeOf, key } = dotScale(`Mentions of a place${unit}`, largest(false));
  /** @type {(tally: Tally) => Point & Target} */
  const target = ({ place, mentions }) => ({
    x: place.x,
    y: place.y,
    open: () => open(place),
    tip: () => `${place.name} (${placeDetail(place)}): ${counted(mentions, "mention")}`,
  });
  const sized = (/** @type {Tally} */ tally) => ({
    ...target(tally),
    size: sizeOf(factor * tally.mentions),
  });
  /** @type {(tally: Tally) => Label} */
  const label = (tally) => ({
    ...(tally.place.is_area ? target(tally) : sized(tally)),
    ...labelOf(tally.place, tally === chosen),
  });
  const precedence = (/** @type {Tally} */ { place, mentions }) =>
    mentions * (place.is_area ? AREA_PRECEDENCE : 1);
  const others = tallies.filter((tally) => tally !== chosen);
  const all = chosen ? [chosen, ...others] : others;
  const dots = all
    .filter(({ place }) => !place.is_area)
    .map((tally) => ({ ...sized(tally), fill: DOT, hollow: !tally.place.place_id }));
  const areas = all.filter(({ place }) => place.is_area);
  const classes = [
    breaks.length ? `<${breaks[0]}` : "1+",
    ...breaks.map((count) => `${number(count)}+`),
  ];
  const labelled = others.sort((one, other) => precedence(other) - precedence(one));
  /** @type {Scene} */
  const scene = {
    ...areaLayers(areas, ({ mentions }) => stepOf(factor * mentions, breaks), target),
    dots: dots.sort((one, other) => other.size - one.size),
    labels: (chosen ? [chosen, ...labelled] : labelled).map(label),
    focus: tallies.map(({ place, mentions }) => ({
      x: place.x,
      y: place.y,
      weight: mentions,
      reach: tallies.length > 12 ? 0 : reachOf(place),
    })),
    legend: [
      key,
      largest(true) > 0 && colourKey(`Mentions of a country${unit}`, LAND, classes),
      dots.some(({ hollow }) => hollow) && roughKey,
    ],
  };
  if (!chosen) return scene;
  const { place } = chosen;
  const focus = [{ x: place.x, y: place.y, reach: Math.max(1.5 * reachOf(place), 6) }];
  return { ...highlighted(scene, place, sized(chosen).size), focus };
}

/** @type {(place: Place, isChosen: boolean) => Pick<Label, "text" | "look">} */
export function labelOf({ place_id, name, kind, is_area }, isChosen) {
  const text = place_id ? name : `${name}?`;
  if (isChosen) return { text, look: "strong" };
  if (!is_area) return { text, look: place_id ? "dot" : "guess" };
  return { text, look: kind === "country" ? kind : WATERS.includes(kind ?? "") ? "water" : "area" };
}

/** A scene in which one place stands out. A guess shows how far off it may be, and is no point.
 * @type {(scene: Scene, place: Place, size: number) => Scene} */
export function highlighted(scene, place, size) {
  if (place.place_id && !place.is_area)
    return { ...scene, ringed: { x: place.x, y: place.y, size } };
  const shape = () => shapeOf(place);
  // A sea has no edge where it meets another, though its outline has a straight one.
  if (place.kind === "sea") {
    return { ...scene, under: [...(scene.under ?? []), { shape, fill: WATER[4], blurred: true }] };
  }
  const outline = { shape, fill: `${ROUTE}18`, stroke: ROUTE, width: 2 };
  return { ...scene, over: [...(scene.over ?? []), outline] };
}

/**
 * Countries and lakes are shaded. A state is outlined once it is large enough to see, and shaded
 * if it outshines its country. Seas, continents and loose regions have a label until chosen.
 * @param {Tally[]} areas
 * @param {(tally: Tally) => number} classOf
 * @param {(tally: Tally) => Target} target
 */
function areaLayers(areas, classOf, target) {
  /** @type {Record<"under" | "land" | "over", Area[]>} */
  const layers = { under: [], land: [], over: [] };
  const countries = areas.filter(({ place }) => place.kind === "country");
  const countryClasses = new Map(countries.map((tally) => [tally.place.country, classOf(tally)]));
  const outlined = areas.filter(({ place, mentions }) => mentions > 0 && outlineOf(place));
  for (const tally of outlined.sort((one, other) => reachOf(other.place) - reachOf(one.place))) {
    const [{ place }, step] = [tally, classOf(tally)];
    const [kind, reach] = [place.kind ?? "", reachOf(place)];
    const area = { ...target(tally), shape: () => shapeOf(place) };
    const outshines = kind === "state" && step > (countryClasses.get(place.country) ?? 0);
    if (kind === "sea") layers.under.push(area);
    else if (kind === "country" || outshines) layers.land.push({ ...area, fill: LAND[step] });
    else if (OUTLINED_KINDS.includes(kind))
      layers.land.push({ ...area, stroke: `${BORDER}b0`, reach });
    else if (kind === "lake") layers.over.push({ ...area, fill: WATER[step] });
    else if (kind === "river") {
      const look = {
        stroke: "#6f9cc4",
        width: 0.7 + 0.45 * step,
        reach: reach * (1 + step * step),
      };
      layers.over.push({ ...area, ...look });
    }
  }
  return layers;
}
