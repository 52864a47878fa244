// One map. Leaflet moves it, and a canvas that is a little larger than the view shows the scene.

import { fill, h } from "atlas/base/dom.js";
import { number, printable } from "atlas/base/format.js";
import { atlas } from "atlas/data/atlas.js";
import { framing } from "atlas/map/framing.js";
import { MAX_DOTS, Painter } from "atlas/map/painting.js";
import { Viewport } from "atlas/map/viewport.js";

const INSTRUCTIONS =
  "Map. The arrow keys move it, plus and minus zoom it, and Enter opens what is in the middle.";

/** Leaflet's renderer keeps a canvas in place while the map moves. These are its private parts.
 * @typedef {L.Layer & {_container: HTMLCanvasElement, _bounds: L.Bounds, _reset(): void}} CanvasLayer */

export class Pane {
  /** @type {Scene} */
  scene = {};
  /** @type {Painter | undefined} */
  painter;
  #surface = h("div.map", { role: "application", ariaLabel: INSTRUCTIONS });
  #title = h("div.title");
  #legend = h("div.legend", { role: "group", ariaLabel: "Legend" });
  #tip = h("div.tip", { hidden: true });
  #canvas = h("canvas");
  element = h("div.pane", null, this.#surface, this.#title, this.#legend, this.#tip);

  /** @param {HTMLElement} parent */
  constructor(parent) {
    parent.append(this.element);
    this.#surface.style.background = atlas.palette.SEA;
    this.map = L.map(this.#surface, {
      minZoom: -1,
      maxZoom: 13,
      zoomSnap: 0.05,
      worldCopyJump: true,
      zoomAnimation: !matchMedia("(prefers-reduced-motion: reduce)").matches,
      maxBounds: L.latLngBounds([-88, -1e5], [88, 1e5]),
      zoomControl: false,
    });
    L.control.zoom({ position: "topright" }).addTo(this.map);
    this.map.attributionControl.setPrefix("Leaflet");
    this.map.attributionControl.addAttribution("GeoNames (CC BY 4.0), Natural Earth");
    const whole = { title: "Show the whole world", ariaLabel: "Show the whole world" };
    this.element.append(h("button.whole", { ...whole, onclick: () => this.frame([]) }, "World"));
    this.layer = this.#createLayer();
    this.#listen();
  }

  /** The middle and the zoom, as the address holds them. */
  get view() {
    const { lat, lng } = this.map.getCenter().wrap();
    return `${lat.toFixed(4)},${lng.toFixed(4)},${Number(this.map.getZoom().toFixed(2))}`;
  }

  /** Show a scene at a view, or if that is none, framed around the scene's `focus`.
   * @type {(scene: Scene, view: string) => void} */
  show(scene, view) {
    this.scene = scene;
    fill(this.#title, printable(scene.title ?? ""));
    this.element.classList.toggle("picking", Boolean(scene.onPoint));
    const [lat, lon, zoom] = view.split(",").map(Number);
    if (this.painter && view === this.view) this.layer._reset();
    else if ([lat, lon, zoom].every(Number.isFinite)) this.#jump(L.latLng(lat, lon), zoom);
    else this.frame(scene.focus ?? []);
  }

  /** @param {Focus[]} focus */
  frame(focus) {
    const { x, y, zoom } = framing(focus, this.map.getSize());
    this.#jump(this.map.unproject([x, y], 0).wrap(), zoom);
  }

  /** Move no further than brings a point well inside the view.
   * @param {Located} point */
  bringIntoView({ lat, lon }) {
    const near = L.latLng(lat, lon + 360 * Math.round((this.map.getCenter().lng - lon) / 360));
    this.map.panInside(near, { padding: this.map.getSize().multiplyBy(0.15) });
  }

  /** @type {(middle: L.LatLng, zoom: number) => void} */
  #jump(middle, zoom) {
    this.map.setView(middle, zoom, /** @type {L.ZoomPanOptions} */ ({ reset: true }));
    if (!this.map.hasLayer(this.layer)) this.layer.addTo(this.map);
  }

  /** @returns {CanvasLayer} */
  #createLayer() {
    const position = Reflect.get(L.Renderer.prototype, "_update");
    const Layer = L.Renderer.extend({
      options: { padding: 0.2 },
      _initContainer: () => Object.assign(this.layer, { _container: this.#canvas }),
      _destroyContainer: () => this.#canvas.remove(),
      // Leaflet's own would then shift the canvas by a part of a pixel, and blur it.
      _reset: () => Reflect.get(this.layer, "_update")(),
      _update: () => {
        if (Reflect.get(this.map, "_animatingZoom") && this.painter) return;
        position.call(this.layer);
        this.#paint();
      },
    });
    return new Layer();
  }

  get #corner() {
    return this.layer._bounds.getTopLeft();
  }

  #paint() {
    const [canvas, size, zoom] = [this.#canvas, this.layer._bounds.getSize(), this.map.getZoom()];
    const ratio = Math.min(devicePixelRatio, 2);
    L.DomUtil.setPosition(canvas, this.#corner);
    Object.assign(canvas, { width: size.x * ratio, height: size.y * ratio });
    Object.assign(canvas.style, { width: `${size.x}px`, height: `${size.y}px` });
    const inset = size.subtract(this.map.getSize()).divideBy(2);
    const viewport = new Viewport(this.#corner.add(this.map.getPixelOrigin()), size, inset, zoom);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.painter = new Painter(context, viewport);
    this.painter.paint(this.scene);
    const thinned = `Only the ${number(MAX_DOTS)} largest dots are drawn. Zoom in for the rest.`;
    const keys = (this.scene.legend ?? []).flatMap((key) => (key ? key(zoom) : []));
    fill(this.#legend, keys, this.painter.thinned && h("small", null, thinned));
  }

  /** @param {L.LatLng} point */
  #pick(point) {
    return this.painter?.pick(this.map.latLngToLayerPoint(point).subtract(this.#corner));
  }

  /** @param {L.LatLng} point */
  #open(point) {
    const [target, { lat, lng }] = [this.#pick(point), point.wrap()];
    if (target) target.open?.();
    else this.scene.onPoint?.({ lat, lon: lng });
  }

  #listen() {
    const { map } = this;
    map.on("click", ({ latlng }) => this.#open(latlng));
    map.on("mousemove", ({ latlng, containerPoint }) => this.#hover(latlng, containerPoint));
    map.on("mouseout movestart", () => this.#tip.toggleAttribute("hidden", true));
    map.on("keypress", ({ originalEvent: { key, target } }) => {
      if (key === "Enter" && target === this.#surface) this.#open(map.getCenter());
    });
  }

  /** @type {(point: L.LatLng, pointer: Point) => void} */
  #hover(point, pointer) {
    const textContent = printable(this.#pick(point)?.tip?.() ?? "");
    this.#surface.classList.toggle("pointing", Boolean(textContent));
    const tip = Object.assign(this.#tip, { hidden: !textContent, textContent });
    const left = Math.min(pointer.x + 14, this.map.getSize().x - tip.offsetWidth - 4);
    Object.assign(tip.style, { left: `${left}px`, top: `${pointer.y + 14}px` });
  }
}
