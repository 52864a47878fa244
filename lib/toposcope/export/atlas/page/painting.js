// Painting a scene on a canvas, in as many copies of the world as the view spans.
//
// A scene has shapes (`under` the land, on the `land` and `over` its borders),
// `lines`, `dots`, `labels` and `marked`.
// Whatever has an `open` can be clicked, and is described by its `tip`.

const MAX_DOTS = 8000;
const FONT = getComputedStyle(document.body).fontFamily;

class Painter {
  /** `origin` is the canvas's corner in pixels of the zoomed world; `inset` is its hidden edge. */
  constructor(context, origin, size, zoom, inset) {
    Object.assign(this, { context, origin, size, zoom, inset, scale: 2 ** zoom, targets: [] });
    this.ratio = context.canvas.width / size.x;
  }

  paint(scene) {
    const { SEA, GROUND, BORDER, WATER } = atlas.palette;
    const base = (kind) => atlas.base.filter((place) => place.kind === kind).map(shapeOf);
    this.inPixels();
    Object.assign(this.context, { fillStyle: SEA, lineJoin: "round", lineCap: "round" });
    this.context.fillRect(0, 0, this.size.x, this.size.y);
    scene.under?.forEach((area) => this.shape(area));
    for (const shape of base("country")) this.shape({ shape, fill: GROUND });
    scene.land?.forEach((area) => this.shape(area));
    for (const shape of base("country")) this.shape({ shape, stroke: BORDER, width: 0.6 });
    for (const shape of base("lake")) this.shape({ shape, fill: WATER[0] });
    if (this.zoom >= 3) for (const shape of base("river")) this.shape({ shape, stroke: WATER[3] });
    scene.over?.forEach((area) => this.shape(area));
    this.inPixels();
    scene.lines?.forEach((line) => this.line(line));
    this.dots(scene.dots ?? []);
    if (scene.marked) this.mark(scene.marked);
    this.labels([...(scene.labels ?? []), ...this.countryLabels(scene.labels ?? [])]);
  }

  inPixels() {
    this.context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
  }

  /** The canvas's x of longitude -180, in each copy of the world where a box can be seen. */
  copies(left, right, top, bottom) {
    const { origin, scale, size } = this;
    if (bottom * scale < origin.y || top * scale > origin.y + size.y) return [];
    const found = [];
    const first = Math.ceil((origin.x / scale - right) / WORLD);
    const last = Math.floor(((origin.x + size.x) / scale - left) / WORLD);
    for (let turn = first; turn <= last; turn++) found.push(turn * WORLD * scale - origin.x);
    return found;
  }

  /** Everywhere on the canvas that a point is. */
  spots({ x, y }) {
    const down = y * this.scale - this.origin.y;
    return this.copies(x, x, y, y).map((shift) => [x * this.scale + shift, down]);
  }

  shape(area) {
    const { context, ratio, scale } = this;
    const { fill, stroke, width = 0.7, dashed, opacity = 1, reach = Infinity } = area;
    if (reach * scale < 30) return;
    const shape = area.shape ?? shapeOf(area.place);
    for (const shift of this.copies(shape.left, shape.right, shape.top, shape.bottom)) {
      const transform = [scale, 0, 0, scale, shift, -this.origin.y];
      context.setTransform(...transform.map((value) => value * ratio));
      context.globalAlpha = opacity;
      if (fill && shape.closed) {
        context.fillStyle = fill;
        context.fill(shape.path, "evenodd");
      }
      if (stroke) {
        Object.assign(context, { strokeStyle: stroke, lineWidth: width / scale });
        context.setLineDash(dashed ? [5 / scale, 5 / scale] : []);
        context.stroke(shape.edge);
      }
      if (area.open) this.targets.push({ item: area, holds: this.inside(shape, shift) });
    }
    context.globalAlpha = 1;
    context.setLineDash([]);
  }

  inside({ path, closed, left, right, top, bottom }, shift) {
    const { context, scale } = this;
    return (across, down) => {
      const [x, y, slack] = [(across - shift) / scale, (down + this.origin.y) / scale, 3 / scale];
      if (x < left - slack || x > right + slack || y < top - slack || y > bottom + slack) return false;
      context.resetTransform();
      context.lineWidth = 2 * slack;
      return closed ? context.isPointInPath(path, x, y, "evenodd") : context.isPointInStroke(path, x, y);
    };
  }

  /** A leg of a route, bowed a little so that the way out and the way back do not coincide. */
  line({ from, to, stroke, width, opacity }) {
    const { context, scale } = this;
    const [east, south] = [eastward(from.x, to.x), to.y - from.y];
    const [left, right] = [Math.min(from.x, from.x + east), Math.max(from.x, from.x + east)];
    Object.assign(context, { strokeStyle: stroke, lineWidth: width, globalAlpha: opacity });
    for (const shift of this.copies(left, right, 0, WORLD)) {
      const [x, y] = [from.x * scale + shift, from.y * scale - this.origin.y];
      const [dx, dy] = [east * scale, south * scale];
      context.beginPath();
      context.moveTo(x, y);
      context.quadraticCurveTo(x + dx / 2 + dy / 10, y + dy / 2 - dx / 10, x + dx, y + dy);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  dots(dots) {
    const { context } = this;
    let drawn = 0;
    this.thinned = false;
    for (const dot of dots) {
      for (const [x, y] of this.spots(dot)) {
        if ((this.thinned = ++drawn > MAX_DOTS)) return;
        const radius = dotRadius(dot.size, this.zoom);
        context.beginPath();
        context.arc(x, y, radius, 0, 2 * Math.PI);
        context.fillStyle = dot.hollow ? "#fff9" : dot.fill + (radius < 2 ? "88" : "b8");
        context.fill();
        if (dot.hollow || radius > 2.5) {
          Object.assign(context, { strokeStyle: dot.hollow ? `${dot.fill}99` : "#fffd", lineWidth: 0.8 });
          context.stroke();
        }
        const distance = (across, down) => Math.hypot(across - x, down - y);
        this.targets.push({ item: dot, distance, radius });
      }
    }
  }

  mark(marked) {
    const { ROUTE } = atlas.palette;
    const { context } = this;
    if (marked.shape) {
      const { shape } = marked;
      this.shape({ shape, fill: `${ROUTE}18`, stroke: ROUTE, width: 2, dashed: shape.rough });
      return this.inPixels();
    }
    for (const [x, y] of this.spots(marked)) {
      context.beginPath();
      context.arc(x, y, dotRadius(marked.size ?? 0, this.zoom) + 4, 0, 2 * Math.PI);
      for (const [strokeStyle, lineWidth] of [["#fff", 5], [ROUTE, 2.5]]) {
        Object.assign(context, { strokeStyle, lineWidth }).stroke();
      }
    }
  }

  /** The countries that the scene does not name, for the reader's bearings. */
  countryLabels(labels) {
    const named = new Set(labels.map((label) => label.text));
    const large = (place) => place.kind === "country" && reachOf(place) * this.scale > 38;
    return atlas.base
      .filter((place) => large(place) && !named.has(place.name))
      .map(({ x, y, name }) => ({ x, y, text: name, look: "faint" }));
  }

  /** As many labels as there is room for, the first ones first. */
  labels(labels) {
    const { context, inset, size } = this;
    const view = size.subtract(inset.multiplyBy(2));
    const taken = [];
    let [room, tries] = [(view.x * view.y) / 11000, 1500];
    Object.assign(context, { textBaseline: "middle", strokeStyle: "#ffffffd0", lineWidth: 2.6 });
    for (const label of labels) {
      const spots = this.spots(label).filter(([x, y]) =>
        x > inset.x && x < size.x - inset.x && y > inset.y + 6 && y < size.y - inset.y - 6);
      if (!spots.length || (label.look !== "faint" && (room < 0 || tries-- < 0))) continue;
      const [font, fillStyle, capitals] = LABEL_LOOKS[label.look];
      Object.assign(context, { font: `${font} ${FONT}`, fillStyle, letterSpacing: capitals ? "0.8px" : "0px" });
      const text = printable(capitals ? label.text.toUpperCase() : label.text).slice(0, 40);
      const { width } = context.measureText(text);
      for (const [x, y] of spots) {
        const gap = label.size === undefined ? null : dotRadius(label.size, this.zoom) + 3;
        const lefts = gap === null ? [x - width / 2] : [x + gap, x - gap - width];
        const box = lefts
          .filter((left) => left > inset.x && left + width < size.x - inset.x)
          .map((left) => L.bounds([left - 3, y - 8], [left + width + 3, y + 8]))
          .find((box) => !taken.some((other) => other.intersects(box)));
        if (!box) continue;
        taken.push(box);
        room--;
        context.strokeText(text, box.min.x + 3, y);
        context.fillText(text, box.min.x + 3, y);
        if (label.open) this.targets.push({ item: label, box });
      }
    }
  }

  /** What is at a point: a large dot, else a label, else a dot nearby, else the topmost shape. */
  pick(x, y) {
    const dots = this.targets
      .filter((dot) => dot.distance?.(x, y) <= dot.radius + 3)
      .map((dot) => ({ ...dot, away: dot.distance(x, y) }))
      .sort((one, other) => one.away / (one.radius + 3) - other.away / (other.radius + 3));
    const target =
      dots.find((dot) => dot.radius > 2.5 && dot.away <= dot.radius) ??
      this.targets.find(({ box }) => box?.contains([x, y])) ??
      dots[0] ??
      this.targets.findLast(({ holds }) => holds?.(x, y));
    return target?.item;
  }
}

// Each look's font and colour, and whether it is in capitals.
const LABEL_LOOKS = {
  dot: ["500 11.5px", "#1b2333"],
  strong: ["700 13px", "#7d1528"],
  country: ["600 10px", "#6b4a22", true],
  area: ["italic 11.5px", "#6b4a22"],
  water: ["italic 11.5px", "#35628a"],
  faint: ["500 10px", "#8b8578", true],
};

/** The radius of a dot whose area is `size` times the largest one's. */
function dotRadius(size, zoom) {
  const growth = Math.min(Math.max(zoom, 1), 6);
  return Math.max((7 + 3 * growth) * Math.sqrt(size), 0.3 + 0.42 * growth);
}
