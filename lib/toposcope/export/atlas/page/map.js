// The map: Leaflet moves it, and one canvas that is a little larger than the view shows the scene.

const SceneLayer = L.Renderer.extend({
  options: { padding: 0.2 },
  scene: {},

  _initContainer() {
    this._container = document.createElement("canvas");
  },

  _update() {
    if (this._map._animatingZoom && this._bounds) return;
    L.Renderer.prototype._update.call(this);
    L.DomUtil.setPosition(this._container, this._bounds.min);
    const [canvas, size] = [this._container, this._bounds.getSize()];
    const ratio = Math.min(devicePixelRatio, 2);
    Object.assign(canvas, { width: size.x * ratio, height: size.y * ratio });
    Object.assign(canvas.style, { width: `${size.x}px`, height: `${size.y}px` });
    const origin = this._bounds.min.add(this._map.getPixelOrigin());
    const inset = size.subtract(this._map.getSize()).divideBy(2);
    this.painter = new Painter(canvas.getContext("2d"), origin, size, this._map.getZoom(), inset);
    this.painter.paint(this.scene);
    drawLegend(this.scene, this.painter);
  },

  pick(layerPoint) {
    const { x, y } = layerPoint.subtract(this._bounds.min);
    return this.painter.pick(x, y);
  },
});

const sceneLayer = new SceneLayer();
let map;

function createMap() {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  map = L.map("map", {
    minZoom: 0, maxZoom: 11, zoomSnap: 0.25, worldCopyJump: true, zoomAnimation: !still,
    maxBounds: [[-88, -1e5], [88, 1e5]], zoomControl: false,
  });
  L.control.zoom({ position: "topright" }).addTo(map);
  map.attributionControl.setPrefix("Leaflet").addAttribution("GeoNames (CC BY 4.0), Natural Earth");
  byId("map").style.background = atlas.palette.SEA;
  map.on("moveend", () => writeState({ view: currentView() }, true));
  map.on("click", (event) => sceneLayer.pick(event.layerPoint)?.open());
  map.on("mousemove", L.Util.throttle(hover, 40));
  map.on("mouseout movestart", () => (byId("tip").hidden = true));
  map.on("keypress", ({ originalEvent: { key, target } }) => {
    if (key !== "Enter" || target !== byId("map")) return;
    sceneLayer.pick(map.latLngToLayerPoint(map.getCenter()))?.open();
  });
}

function currentView() {
  const { lat, lng } = map.getCenter().wrap();
  return `${lat.toFixed(3)},${lng.toFixed(3)},${map.getZoom()}`;
}

function hover({ layerPoint, containerPoint }) {
  const item = byId("map").matches(":hover") && sceneLayer.pick(layerPoint);
  byId("map").classList.toggle("pointing", Boolean(item));
  const tip = Object.assign(byId("tip"), { hidden: !item, textContent: item ? item.tip() : "" });
  const left = Math.min(containerPoint.x + 14, map.getSize().x - tip.offsetWidth - 4);
  Object.assign(tip.style, { left: `${left}px`, top: `${containerPoint.y + 14}px` });
}

/** Show a scene at the state's view, or else framed around the scene's `focus`. */
function showScene(scene) {
  sceneLayer.scene = scene;
  const placed = map.hasLayer(sceneLayer);
  const [lat, lon, zoom] = (state.view ?? "").split(",").map(Number);
  const linked = [lat, lon, zoom].every(Number.isFinite);
  if (placed && state.view === currentView()) return sceneLayer._reset();
  const [centre, level] = linked ? [[lat, lon], zoom] : framing(scene.focus ?? []);
  map.setView(centre, level, { reset: true });
  if (!placed) sceneLayer.addTo(map);
}

/** The centre and zoom that hold nearly all the weight of some points, each with its `reach`. */
function framing(points) {
  if (!points.length) return framing([{ x: WORLD / 2, y: WORLD * 0.44, reach: WORLD / 3 }]);
  const sum = (value) => points.reduce((total, point) => total + (point.weight ?? 1) * value(point), 0);
  const turned = (wave) => sum((point) => wave((2 * Math.PI * point.x) / WORLD));
  const middle = (Math.atan2(turned(Math.sin), turned(Math.cos)) * WORLD) / (2 * Math.PI);
  const spared = points.length > 12 ? 0.02 * sum(() => 1) : 0;
  const extreme = (position) => {
    const ordered = points.map((point) => [position(point) + (point.reach ?? 0), point.weight ?? 1]);
    let passed = 0;
    return ordered.sort((a, b) => b[0] - a[0]).find(([, weight]) => (passed += weight) >= spared)[0];
  };
  let east = middle + extreme((point) => eastward(middle, point.x));
  let west = middle - extreme((point) => -eastward(middle, point.x));
  const [south, north] = [extreme((point) => point.y), -extreme((point) => -point.y)];
  const size = map.getSize();
  let margin = 1.2;
  if (east - west > 0.55 * WORLD && points.length > 12) [west, east, margin] = [0.12 * WORLD, 0.96 * WORLD, 0.96];
  const scale = Math.min(size.x / (east - west), (size.y - 60) / (south - north)) / margin;
  const zoom = Math.min(Math.floor(4 * Math.log2(scale)) / 4, 6.5);
  // The legend covers the bottom of the map.
  return [map.unproject([(west + east) / 2, (north + south) / 2 + 25 / 2 ** zoom], 0).wrap(), zoom];
}

/** Move the map to a point, unless it is well inside the view already. */
function bringIntoView({ lat, lon }) {
  const near = [lat, lon + 360 * Math.round((map.getCenter().lng - lon) / 360)];
  if (!map.getBounds().pad(-0.12).contains(near)) map.panTo(near);
}
