// Shapes in Web Mercator, on a world that is WORLD pixels wide at zoom 0.

const WORLD = 256;
const OUTLINE_STEPS = 256;
const EQUATOR_KM = 40075;

function project(lat, lon) {
  const limit = L.Projection.SphericalMercator.MAX_LATITUDE;
  const sine = Math.sin((Math.max(-limit, Math.min(lat, limit)) * Math.PI) / 180);
  return { x: WORLD * (0.5 + lon / 360), y: WORLD * (0.5 - Math.atanh(sine) / (2 * Math.PI)) };
}

/** The offset from `from` to `to` the short way round the world. */
const eastward = (from, to) => to - from - WORLD * Math.round((to - from) / WORLD);

/** A place's outline, or else a circle of its reach. */
function shapeOf(place) {
  const outline = atlas.outlines[place.place_id];
  if (outline) return (outline.shape ??= decodeOutline(outline));
  if (!place.shape) {
    const [path, { x, y }, r] = [new Path2D(), place, reachOf(place)];
    path.arc(x, y, r, 0, 2 * Math.PI);
    const box = { left: x - r, right: x + r, top: y - r, bottom: y + r };
    place.shape = { path, edge: path, closed: true, rough: true, ...box };
  }
  return place.shape;
}

function reachOf(place) {
  const km = Math.max(place.radius_km, 3);
  return (km / EQUATOR_KM) * WORLD / Math.max(Math.cos((place.lat * Math.PI) / 180), 0.4);
}

function decodeOutline({ closed, sizes, steps }) {
  const shape = { closed, path: new Path2D(), edge: new Path2D() };
  let [left, right, top, bottom] = [WORLD, 0, WORLD, 0];
  let [east, north, at] = [0, 0, 0];
  for (const size of sizes) {
    for (let point = 0; point < size; point++, at += 2) {
      east += steps[at];
      north += steps[at + 1];
      const { x, y } = project(north / OUTLINE_STEPS, east / OUTLINE_STEPS);
      // Where a shape was cut at the antimeridian it has no border.
      const cut = steps[at] === 0 && Math.abs(east) >= 180 * OUTLINE_STEPS - 1;
      shape.path[point ? "lineTo" : "moveTo"](x, y);
      shape.edge[point && !cut ? "lineTo" : "moveTo"](x, y);
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
  }
  return Object.assign(shape, { left, right, top, bottom });
}

/** A cell of the model's grid, with its middle. */
function cellShape(cell) {
  const side = atlas.cellDegrees;
  const columns = Math.round(360 / side);
  const [south, west] = [Math.floor(cell / columns) * side - 90, (cell % columns) * side - 180];
  const { x: left, y: top } = project(south + side, west);
  const { x: right, y: bottom } = project(south, west + side);
  const path = new Path2D();
  path.rect(left, top, right - left, bottom - top);
  const middle = project(south + side / 2, west + side / 2);
  return { path, edge: path, closed: true, left, right, top, bottom, ...middle };
}
