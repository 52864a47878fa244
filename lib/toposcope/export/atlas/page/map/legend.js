// The keys of the legend, and the scales that they explain.

import { h } from "atlas/base/dom.js";
import { number } from "atlas/base/format.js";
import { atlas } from "atlas/data/atlas.js";
import { dotRadius } from "atlas/map/viewport.js";

/** @type {(title: string, keys: Content) => HTMLElement} */
const titled = (title, keys) => h("div", null, h("b", null, title), h("div.keys", null, keys));

/** @type {(title: string, colours: string[], labels: string[]) => LegendKey} */
export function colourKey(title, colours, labels) {
  const swatch = (/** @type {number} */ step) => h("i", { style: `background:${colours[step]}` });
  return () =>
    titled(
      title,
      labels.map((label, step) => h("span", null, swatch(step), label || "\xa0")),
    );
}

/** @type {LegendKey} */
export function roughKey() {
  const style = `width:9px;height:9px;border:1px solid ${atlas.palette.DOT}`;
  return titled("Placed", h("span.round", null, h("i", { style }), "roughly"));
}

/** The least count of each class but the first, as in `palette.count_breaks`.
 * @param {number} largest */
export function countBreaks(largest) {
  const classes = atlas.palette.LAND.length;
  const power = (/** @type {number} */ step) => 0.2 + (0.8 * (step + 1)) / classes;
  const ideal = Array.from({ length: classes - 1 }, (_, step) => largest ** power(step));
  const round = new Set(ideal.map((count) => Number(count.toPrecision(1))));
  return [...round].filter((count) => count > 1);
}

/** How a count sizes a dot, and the key that says so. Small counts do not get the largest dot.
 * @type {(title: string, largest: number) => {sizeOf: (count: number) => number, key: LegendKey | false}} */
export function dotScale(title, largest) {
  const sizeOf = (/** @type {number} */ count) => count / Math.max(largest, 12);
  const examples = countBreaks(largest)
    .filter((count) => count <= largest)
    .slice(-3);
  /** @type {(count: number, zoom: number) => HTMLElement} */
  const example = (count, zoom) => {
    const side = 2 * dotRadius(sizeOf(count), zoom);
    const style = `width:${side}px;height:${side}px;background:${atlas.palette.DOT}`;
    return h("span.round", null, h("i", { style }), number(count));
  };
  /** @type {LegendKey} */
  const key = (zoom) =>
    titled(
      title,
      (examples.length ? examples : [1]).map((count) => example(count, zoom)),
    );
  return { sizeOf, key: largest > 0 && key };
}
