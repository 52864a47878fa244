// Placing labels so that each is seen to belong to its own dot or cell, and to no neighbour.

import { printable } from "atlas/base/format.js";
import { contains, dotRadius } from "atlas/map/viewport.js";

/** @import { Viewport } from "atlas/map/viewport.js" */
/** @typedef {Point & {radius: number}} Disc */
/** @typedef {{item: Label, box: Box}} Placed */

const FONT = getComputedStyle(document.body).fontFamily;
/** @type {Record<Label["look"], {font: string, colour: string, capitals?: boolean}>} */
const LOOKS = {
  dot: { font: "500 11.5px", colour: "#1b2333" },
  strong: { font: "700 13px", colour: "#7d1528" },
  guess: { font: "italic 11.5px", colour: "#4a5568" },
  country: { font: "600 10px", colour: "#6b4a22", capitals: true },
  area: { font: "italic 11.5px", colour: "#6b4a22" },
  water: { font: "italic 11.5px", colour: "#35628a" },
  faint: { font: "500 10px", colour: "#8b8578", capitals: true },
};
const HALF_HEIGHT = 7;
const PIXELS_FOR_A_LABEL = 10_000;
const MOST_TRIES = 800;
/** A label may hide a dot that is smaller than this, if the dot has no label of its own. */
const SMALLEST_KEPT_CLEAR = 3;
/** The first labels in a view matter most, and may stand off at the end of a line. */
const LEADING = 16;
const LINE_LENGTHS = [0, 12, 24, 38, 54];
const DIAGONAL = Math.SQRT1_2;
/** The ways from a dot to its label, east and south, the most readable first. */
const WAYS = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  ...[1, -1].flatMap((east) => [-1, 1].map((south) => [east * DIAGONAL, south * DIAGONAL])),
];

/** @type {(one: Box, other: Box) => boolean} */
const overlap = (one, other) =>
  one.left < other.right &&
  other.left < one.right &&
  one.top < other.bottom &&
  other.top < one.bottom;

/** @type {(box: Box, point: Point) => Point} */
const nearestIn = (box, { x, y }) => ({
  x: Math.max(box.left, Math.min(x, box.right)),
  y: Math.max(box.top, Math.min(y, box.bottom)),
});

/** @type {(one: Point, other: Point) => number} */
const between = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** Whether a label is so far from its dot that it needs a line.
 * @type {(box: Box, own: Disc) => boolean} */
const standsOff = (box, own) => between(nearestIn(box, own), own) > own.radius + 6;

export class Labeller {
  /** @type {Placed[]} */
  placed = [];

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Viewport} viewport
   * @param {Disc[]} dots as they are drawn
   * @param {Box[]} cells that no other cell's label may hide
   */
  constructor(context, viewport, dots, cells) {
    this.context = context;
    this.viewport = viewport;
    this.dots = dots.filter((dot) => dot.radius >= SMALLEST_KEPT_CLEAR);
    this.cells = cells.flatMap((cell) => viewport.boxes(cell));
  }

  /** As many labels as there is room for, the first ones first. Faint ones take what is left.
   * @param {Label[]} labels */
  draw(labels) {
    const { seen } = this.viewport;
    const room = ((seen.right - seen.left) * (seen.bottom - seen.top)) / PIXELS_FOR_A_LABEL;
    let tries = 0;
    for (const label of labels) {
      if (label.look !== "faint" && (this.placed.length > room || tries > MOST_TRIES)) continue;
      for (const spot of this.viewport.spots(label)) {
        if (contains(seen, spot)) this.#place(label, spot, tries++ < Math.min(LEADING, room / 2));
      }
    }
    return this.placed;
  }

  /** @type {(label: Label, spot: Point, leading: boolean) => void} */
  #place(label, spot, leading) {
    const { context, viewport } = this;
    const { font, colour, capitals } = LOOKS[label.look];
    const letterSpacing = capitals ? "0.8px" : "0px";
    Object.assign(context, { font: `${font} ${FONT}`, letterSpacing, textBaseline: "middle" });
    const text = printable(capitals ? label.text.toUpperCase() : label.text).slice(0, 40);
    const half = context.measureText(text).width / 2 + 2;
    const own = { ...spot, radius: this.#radiusOf(label) };
    if (label.size !== undefined && label.look !== "strong" && this.#isHidden(own)) return;

    const fitsInside =
      label.cell && (label.cell.right - label.cell.left) * viewport.scale > 2 * half;
    const onPoint = fitsInside || (label.size === undefined && !label.cell);
    const boxes = onPoint ? around(spot, half) : beside(own, half, leading);
    const box = boxes.find((box) => this.#isFree(box, own) && (onPoint || this.#isPlain(box, own)));
    if (!box) return;

    const end = nearestIn(box, spot);
    if (!onPoint && (label.cell || standsOff(box, own))) this.#line(label, own, end);
    Object.assign(context, { fillStyle: colour, strokeStyle: "#ffffffe0", lineWidth: 3 });
    context.strokeText(text, box.left + 2, box.top + HALF_HEIGHT);
    context.fillText(text, box.left + 2, box.top + HALF_HEIGHT);
    this.placed.push({ item: label, box });
    if (!onPoint) this.dots.push(label.cell ? { ...spot, radius: 2 } : own);
  }

  /** @param {Label} label */
  #radiusOf({ size, cell, look }) {
    const { zoom, scale } = this.viewport;
    if (cell) return (Math.max(cell.right - cell.left, cell.bottom - cell.top) * scale) / 2;
    return size === undefined ? 0 : dotRadius(size, zoom) + (look === "strong" ? 5 : 0);
  }

  /** Whether a dot lies under a larger one or under a label, where a name would mislead.
   * @param {Disc} own */
  #isHidden(own) {
    const covers = (/** @type {Disc} */ dot) =>
      dot.radius > own.radius && between(dot, own) < dot.radius;
    return this.dots.some(covers) || this.placed.some(({ box }) => contains(box, own));
  }

  /** @type {(box: Box, own: Disc) => boolean} */
  #isFree(box, own) {
    const { seen } = this.viewport;
    return (
      contains(seen, { x: box.left, y: box.top }) &&
      contains(seen, { x: box.right, y: box.bottom }) &&
      !this.placed.some((other) => overlap(other.box, box)) &&
      !this.dots.some((dot) => between(nearestIn(box, dot), dot) < dot.radius) &&
      !this.cells.some((cell) => overlap(cell, box) && !contains(cell, own))
    );
  }

  /** Whether no other dot of some size touches a label, or lies on the line to it.
   * @type {(box: Box, own: Disc) => boolean} */
  #isPlain(box, own) {
    const end = nearestIn(box, own);
    const length = between(own, end);
    const rivals = this.dots.filter(
      (dot) => dot.radius > 0.6 * own.radius && between(dot, own) > own.radius,
    );
    if (!standsOff(box, own))
      return rivals.every((dot) => between(nearestIn(box, dot), dot) > dot.radius + 5);
    const [east, south] = [(end.x - own.x) / length, (end.y - own.y) / length];
    return rivals.every((dot) => {
      const along = Math.max(
        own.radius,
        Math.min((dot.x - own.x) * east + (dot.y - own.y) * south, length),
      );
      return between({ x: own.x + along * east, y: own.y + along * south }, dot) > dot.radius;
    });
  }

  /** A line to a label, from the edge of its dot or from a pin in the middle of its cell.
   * @type {(label: Label, own: Disc, end: Point) => void} */
  #line({ cell }, own, end) {
    const along = cell ? 0 : own.radius / between(own, end);
    const path = new Path2D();
    if (cell) path.arc(own.x, own.y, 0.9, 0, 2 * Math.PI);
    path.moveTo(own.x + along * (end.x - own.x), own.y + along * (end.y - own.y));
    path.lineTo(end.x, end.y);
    Object.assign(this.context, { strokeStyle: "#ffffffb0", lineWidth: 2.6 }).stroke(path);
    Object.assign(this.context, { strokeStyle: "#1b2333", lineWidth: 0.9 }).stroke(path);
  }
}

/** @type {(x: number, y: number, half: number) => Box} */
const boxAt = (x, y, half) => ({
  left: x - half,
  right: x + half,
  top: y - HALF_HEIGHT,
  bottom: y + HALF_HEIGHT,
});

/** @type {(spot: Point, half: number) => Box[]} */
const around = ({ x, y }, half) => [0, -10, 10].map((down) => boxAt(x, y + down, half));

/** @type {(own: Disc, half: number, leading: boolean) => Box[]} */
function beside({ x, y, radius }, half, leading) {
  // A label off the corner of a speck would seem to belong to nothing.
  const ways = WAYS.slice(0, radius < SMALLEST_KEPT_CLEAR && !leading ? 2 : undefined);
  return LINE_LENGTHS.slice(0, leading ? undefined : 1).flatMap((length) =>
    ways.map(([east, south]) => {
      const away = radius + 1 + length;
      const across = east * away + Math.sign(east) * half;
      return boxAt(x + across, y + south * away + Math.sign(south) * HALF_HEIGHT, half);
    }),
  );
}
