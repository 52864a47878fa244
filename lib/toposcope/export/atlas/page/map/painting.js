// Painting a scene on a canvas, and finding what is at a point of it.

import { atlas, basePlaces } from "atlas/data/atlas.js";
import { Labeller } from "atlas/map/labels.js";
import { eastward, WORLD } from "atlas/map/projection.js";
import { reachOf, shapeOf } from "atlas/map/shapes.js";
import { contains, dotRadius } from "atlas/map/viewport.js";

/** @import { Viewport } from "atlas/map/viewport.js" */
/** @import { Disc, Placed } from "atlas/map/labels.js" */

export const MAX_DOTS = 8000;
/** How many pixels beside a dot or a line still count as on it. */
const SLACK = 4;

export class Painter {
  /** @type {{item: Area, shape: Shape, shift: number}[]} */
  areas = [];
  /** @type {(Disc & {item: Dot})[]} */
  dots = [];
  /** @type {Placed[]} */
  labels = [];
  thinned = false;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Viewport} viewport
   */
  constructor(context, viewport) {
    this.context = context;
    this.viewport = viewport;
    this.ratio = context.canvas.width / viewport.size.x;
  }

  /** @param {Scene} scene */
  paint({ under = [], land = [], over = [], lines = [], dots = [], labels = [], ...scene }) {
    const { context, viewport } = this;
    const { SEA, GROUND, BORDER, WATER } = atlas.palette;
    this.#inPixels();
    Object.assign(context, { fillStyle: SEA, lineJoin: "round", lineCap: "round" });
    context.fillRect(0, 0, viewport.size.x, viewport.size.y);
    // Antarctica goes on below the projection's edge.
    context.fillStyle = GROUND;
    context.fillRect(0, WORLD * viewport.scale - viewport.origin.y - 1, viewport.size.x, 1e4);
    const areas = [
      under,
      base("country", { fill: GROUND }),
      land,
      base("country", { stroke: BORDER, width: 0.6 }),
      base("lake", { fill: WATER[0] }),
      viewport.zoom >= 3 ? base("river", { stroke: WATER[3] }) : [],
      over,
    ];
    for (const area of areas.flat()) this.#area(area);
    this.#inPixels();
    for (const line of lines) this.#line(line);
    this.#dots(dots);
    if (scene.ringed) this.#ring(scene.ringed);
    const labeller = new Labeller(context, viewport, this.dots, scene.keepClear ?? []);
    this.labels = labeller.draw([...labels, ...this.#countryLabels(labels)]);
  }

  /** What is at a point: the dot that is on top, else a label, else a dot nearby, else a shape.
   * @type {(point: Point) => Target | undefined} */
  pick(point) {
    const gap = (/** @type {Disc} */ dot) =>
      Math.hypot(dot.x - point.x, dot.y - point.y) - dot.radius;
    const near = this.dots.filter((dot) => dot.item.open && gap(dot) <= SLACK);
    const found =
      near.find((dot) => gap(dot) <= 0) ??
      this.labels.find(({ item, box }) => item.open && contains(box, point)) ??
      near.sort((one, other) => gap(one) - gap(other))[0] ??
      this.areas.findLast(({ shape, shift }) => this.#holds(shape, shift, point));
    return found?.item;
  }

  #inPixels() {
    this.context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
  }

  /** @param {Area} area */
  #area(area) {
    const { context, ratio } = this;
    const { scale, origin } = this.viewport;
    const { fill, opacity = 1, reach = Infinity } = area;
    if (reach * scale < 30) return;
    const shape = area.shape();
    const isSpeck = area.swells && (shape.right - shape.left) * scale < 6;
    const { stroke, width = 0.7 } = isSpeck ? { stroke: fill, width: 1.5 } : area;
    for (const shift of this.viewport.copies(shape)) {
      context.save();
      context.setTransform(scale * ratio, 0, 0, scale * ratio, shift * ratio, -origin.y * ratio);
      context.globalAlpha = opacity;
      if (area.blurred) context.filter = `blur(${14 * ratio}px)`;
      if (fill && shape.closed)
        Object.assign(context, { fillStyle: fill }).fill(shape.path, "evenodd");
      if (shape.rough) context.setLineDash([5 / scale, 5 / scale]);
      if (stroke)
        Object.assign(context, { strokeStyle: stroke, lineWidth: width / scale }).stroke(
          shape.edge,
        );
      context.restore();
      if (area.open) this.areas.push({ item: area, shape, shift });
    }
  }

  /** @type {(shape: Shape, shift: number, point: Point) => boolean} */
  #holds({ path, closed, left, right, top, bottom }, shift, point) {
    const { context } = this;
    const { scale, origin } = this.viewport;
    const [x, y, slack] = [(point.x - shift) / scale, (point.y + origin.y) / scale, SLACK / scale];
    if (x < left - slack || x > right + slack || y < top - slack || y > bottom + slack)
      return false;
    context.resetTransform();
    context.lineWidth = 2 * slack;
    return closed
      ? context.isPointInPath(path, x, y, "evenodd")
      : context.isPointInStroke(path, x, y);
  }

  /** A leg of a route, bowed a little so that the way out and the way back do not coincide.
   * @param {Leg} leg */
  #line({ from, to, stroke, width, opacity }) {
    const { context } = this;
    const { scale, origin } = this.viewport;
    const [east, south] = [eastward(from.x, to.x), to.y - from.y];
    const [left, right] = [Math.min(from.x, from.x + east), Math.max(from.x, from.x + east)];
    Object.assign(context, { strokeStyle: stroke, lineWidth: width, globalAlpha: opacity });
    for (const shift of this.viewport.copies({ left, right, top: 0, bottom: WORLD })) {
      const [x, y] = [from.x * scale + shift, from.y * scale - origin.y];
      const [dx, dy] = [east * scale, south * scale];
      context.beginPath();
      context.moveTo(x, y);
      context.quadraticCurveTo(x + dx / 2 + dy / 10, y + dy / 2 - dx / 10, x + dx, y + dy);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  /** The largest lie on top, so that a city is not lost under its own monuments.
   * @param {Dot[]} dots */
  #dots(dots) {
    const { context, viewport } = this;
    const seen = dots.flatMap((item) => {
      const radius = dotRadius(item.size, viewport.zoom) + (item.hollow ? 1 : 0);
      return viewport.spots(item).map(({ x, y }) => ({ x, y, radius, item }));
    });
    this.dots = seen.slice(0, MAX_DOTS);
    this.thinned = seen.length > MAX_DOTS;
    context.lineWidth = 0.8;
    for (const { x, y, radius, item } of this.dots.toReversed()) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fillStyle = item.hollow ? "#fff9" : item.fill + (radius < 2 ? "88" : "d8");
      context.fill();
      if (!item.hollow && radius <= 2.5) continue;
      context.strokeStyle = item.hollow ? `${item.fill}99` : "#fffd";
      context.stroke();
    }
  }

  /** @param {Point & {size: number}} ringed */
  #ring(ringed) {
    const { context, viewport } = this;
    for (const { x, y } of viewport.spots(ringed)) {
      context.beginPath();
      context.arc(x, y, dotRadius(ringed.size, viewport.zoom) + 3.5, 0, 2 * Math.PI);
      Object.assign(context, { strokeStyle: "#fff", lineWidth: 5 }).stroke();
      Object.assign(context, { strokeStyle: atlas.palette.ROUTE, lineWidth: 2.5 }).stroke();
    }
  }

  /** The countries that the scene does not name, for the reader's bearings.
   * @type {(labels: Label[]) => Label[]} */
  #countryLabels(labels) {
    const named = new Set(labels.map((label) => label.text));
    return basePlaces
      .filter((place) => place.kind === "country" && !named.has(place.name))
      .filter((place) => reachOf(place) * this.viewport.scale > 38)
      .map(({ x, y, name }) => ({ x, y, text: name, look: "faint" }));
  }
}

/** @type {(kind: string, look: Partial<Area>) => Area[]} */
const base = (kind, look) =>
  basePlaces
    .filter((place) => place.kind === kind)
    .map((place) => ({ shape: () => shapeOf(place), ...look }));
