// The part of the zoomed world that a canvas shows, in as many copies of the world as it spans.

import { WORLD } from "atlas/map/projection.js";

export class Viewport {
  /**
   * @param {Point} origin the canvas's corner, in pixels of the zoomed world
   * @param {Point} size
   * @param {Point} inset the canvas's edge, which is hidden until the map is dragged
   * @param {number} zoom
   */
  constructor(origin, size, inset, zoom) {
    this.origin = origin;
    this.size = size;
    this.zoom = zoom;
    this.scale = 2 ** zoom;
    /** @type {Box} */
    this.seen = { left: inset.x, right: size.x - inset.x, top: inset.y, bottom: size.y - inset.y };
  }

  /** The canvas's x of longitude -180, in each copy of the world where a box can be seen.
   * @param {Box} box */
  copies({ left, right, top, bottom }) {
    const { origin, scale, size } = this;
    if (bottom * scale < origin.y || top * scale > origin.y + size.y) return [];
    const found = [];
    const first = Math.ceil((origin.x / scale - right) / WORLD);
    const last = Math.floor(((origin.x + size.x) / scale - left) / WORLD);
    for (let turn = first; turn <= last; turn++) found.push(turn * WORLD * scale - origin.x);
    return found;
  }

  /** Everywhere on the canvas that a point is.
   * @type {(point: Point) => Point[]} */
  spots({ x, y }) {
    const shifts = this.copies({ left: x, right: x, top: y, bottom: y });
    return shifts.map((shift) => ({
      x: x * this.scale + shift,
      y: y * this.scale - this.origin.y,
    }));
  }

  /** Everywhere on the canvas that a box is.
   * @type {(box: Box) => Box[]} */
  boxes(box) {
    const { scale, origin } = this;
    const [top, bottom] = [box.top * scale - origin.y, box.bottom * scale - origin.y];
    const shifted = (/** @type {number} */ shift) =>
      [box.left, box.right].map((x) => x * scale + shift);
    return this.copies(box)
      .map(shifted)
      .map(([left, right]) => ({ left, right, top, bottom }));
  }
}

/** The radius of a dot whose area is `size` times the largest one's.
 * @type {(size: number, zoom: number) => number} */
export function dotRadius(size, zoom) {
  const growth = Math.min(Math.max(zoom, 0.5), 6);
  return Math.max((6 + 3.2 * growth) * Math.sqrt(size), 0.3 + 0.42 * growth);
}

/** @type {(box: Box, point: Point) => boolean} */
export const contains = (box, { x, y }) =>
  x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
