// The legend. A scene's `legend` lists its keys, each a function of the zoom.

function drawLegend(scene, { zoom, thinned }) {
  const keys = (scene.legend ?? []).filter(Boolean).map((key) => key(zoom));
  const warning = thinned && h("small", null, `Only the ${number(MAX_DOTS)} largest dots are drawn. Zoom in for the rest.`);
  fill(byId("legend"), keys, warning);
}

function colourKey(title, colours, labels, minor = false) {
  const key = (label, step) => h("span", null, h("i", { style: `background:${colours[step]}` }), label || "\xa0");
  return () => h(minor ? "div.minor" : "div", null, h("b", null, title), h("div.keys", null, labels.map(key)));
}

function dotKey(title, counts, sizeOf) {
  return (zoom) => {
    const key = (count) => {
      const side = 2 * dotRadius(sizeOf(count), zoom);
      const style = `width:${side}px;height:${side}px;background:${atlas.palette.DOT}`;
      return h("span.round", null, h("i", { style }), number(count));
    };
    return h("div", null, h("b", null, title), h("div.keys", null, counts.map(key)));
  };
}

function hollowKey() {
  const style = `width:8px;height:8px;border:1px solid ${atlas.palette.DOT}`;
  const key = h("span.round", null, h("i", { style }), "roughly");
  return h("div.minor", null, h("b", null, "Placed"), h("div.keys", null, key));
}

/** The least count of each class but the first, as in `palette.count_breaks`. */
function countBreaks(largest) {
  const classes = atlas.palette.LAND.length;
  const ideal = Array.from({ length: classes - 1 }, (_, step) => largest ** (0.2 + (0.8 * (step + 1)) / classes));
  return [...new Set(ideal.map((count) => Number(count.toPrecision(1))))].filter((count) => count > 1);
}

/** How a count sizes a dot, and the key that says so. Small counts do not get the largest dot. */
function dotScale(title, largest) {
  const sizeOf = (count) => count / Math.max(largest, 12);
  const examples = countBreaks(largest).filter((count) => count <= largest).slice(-3);
  return { sizeOf, key: largest > 0 && dotKey(title, examples.length ? examples : [1], sizeOf) };
}
