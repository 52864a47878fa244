// A document's route on the map.

import { counted, sum } from "atlas/base/format.js";
import { atlas } from "atlas/data/atlas.js";
import { colourKey, dotScale } from "atlas/map/legend.js";
import { apart, WORLD } from "atlas/map/projection.js";

const { ORDER, DOT } = atlas.palette;
const LONG_LEG = WORLD / 20;

/** The legs of a route. Those beyond the `current` stop are faint.
 * @type {(stops: Stop[], current?: Stop) => Leg[]} */
export const legsOf = (stops, current) =>
  stops.slice(1).map((to, at) => {
    const from = stops[at];
    const stroke = ORDER[Math.floor((ORDER.length * at) / (stops.length - 1))];
    if (to === current) return { from, to, stroke, width: 4, opacity: 1 };
    const [width, opacity] = apart(from, to) > LONG_LEG ? [1.4, 0.6] : [2.2, 0.9];
    return {
      from,
      to,
      stroke,
      width,
      opacity: current && to.number > current.number ? 0.25 : opacity,
    };
  });

/** @type {(stops: Stop[], current: Stop | undefined, open: (stop: Stop) => unknown) => Scene} */
export function routeScene(stops, current, open) {
  const stays = [...Map.groupBy(stops, ({ lat, lon }) => `${lat},${lon}`).values()]
    .map((visits) => ({ visits, passages: sum(visits.map((stop) => stop.passages)) }))
    .sort((one, other) => other.passages - one.passages);
  const { sizeOf, key } = dotScale("Passages until the next stop", 3 * (stays[0]?.passages ?? 0));
  const dots = stays.map(({ visits, passages }) => {
    const [{ x, y, place }] = visits;
    const text = place ?? "Unnamed";
    return {
      x,
      y,
      text,
      size: sizeOf(passages),
      fill: DOT,
      isCurrent: visits.some((stop) => stop === current),
      open: () => open(visits[0]),
      tip: () => `${text}: ${counted(passages, "passage")}`,
    };
  });
  const ringed = dots.find((dot) => dot.isCurrent);
  const labelled = [...new Set(ringed ? [ringed, ...dots] : dots)];
  const ends = ORDER.map((_, step) =>
    step === 0 ? "start" : step === ORDER.length - 1 ? "end" : "",
  );
  return {
    lines: legsOf(stops, current),
    dots,
    ringed,
    labels: labelled.map((dot) => ({ ...dot, look: dot.isCurrent ? "strong" : "dot" })),
    focus: dots.map(({ x, y }) => ({ x, y, reach: 0.5 })),
    legend: [key, stops.length > 1 && colourKey("Reading order", ORDER, ends)],
  };
}
