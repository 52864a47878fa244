// The places of one passage on the map, over the route of its document.

import { atlas, placeDetail, places } from "atlas/data/atlas.js";
import { roughKey } from "atlas/map/legend.js";
import { apart, project, WORLD } from "atlas/map/projection.js";
import { reachOf, shapeOf } from "atlas/map/shapes.js";
import { highlighted, labelOf } from "atlas/scenes/places.js";
import { legsOf } from "atlas/scenes/routes.js";

const { DOT } = atlas.palette;
const SIZE = 0.06;
/** A place that is further than this from the scene is spoken of, and not framed with it. */
const NEARBY = WORLD / 30;

/**
 * @param {Passage} passage
 * @param {Mark | undefined} chosen
 * @param {Stop[]} stops
 * @param {(mark: Mark) => unknown} open
 * @returns {Scene}
 */
export function passageScene(passage, chosen, stops, open) {
  const marks = [chosen ?? [], passage.marks].flat().filter((mark) => mark.place >= 0);
  const named = [...Map.groupBy(marks, (mark) => places[mark.place])].map(([place, [mark]]) => ({
    place,
    x: place.x,
    y: place.y,
    ...labelOf(place, mark === chosen),
    ...(!place.is_area && { size: SIZE }),
    open: () => open(mark),
    tip: () => `${place.name} (${placeDetail(place)})`,
  }));
  const guesses = named.filter(({ place }) => !place.place_id);
  const points = named.filter(({ place }) => !place.is_area);
  const own = chosen && places[chosen.place];
  /** @type {Scene} */
  const scene = {
    over: guesses.map(({ place }) => ({ shape: () => shapeOf(place), stroke: `${DOT}70` })),
    lines: legsOf(stops).map((leg) => ({ ...leg, opacity: 0.3 })),
    dots: points.map((dot) => ({ ...dot, size: SIZE, fill: DOT, hollow: !dot.place.place_id })),
    labels: named,
    focus: focusOf(
      passage,
      own,
      named.map(({ place }) => place),
    ),
    legend: [guesses.length > 0 && roughKey],
  };
  return own ? highlighted(scene, own, SIZE) : scene;
}

/** @type {(passage: Passage, chosen: Place | undefined, named: Place[]) => Focus[]} */
function focusOf({ lat, lon }, chosen, named) {
  const around = (/** @type {Place} */ place) => ({
    x: place.x,
    y: place.y,
    reach: Math.max(reachOf(place), 3),
  });
  const setting = lat === null || lon === null ? undefined : { ...project({ lat, lon }), reach: 3 };
  const middle = chosen ? around(chosen) : setting;
  if (!middle) return named.map(around);
  const near = named.filter((place) => !place.is_area && apart(place, middle) < NEARBY);
  return [middle, ...near.map(around)];
}
