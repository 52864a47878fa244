// The Regions tab: a region's words, and the regions whose words are most like them.

function loadRegions() {
  return load("regions", (table) => {
    const all = records(table);
    const byCell = new Map(all.map((region) => [region.cell, region]));
    const at = (cell) => byCell.get(cell) ?? { cell, label: `Cell ${cell}`, tokens: 0, words: [], similar: [] };
    return { all, at, has: (cell) => byCell.has(cell), total: table.all };
  });
}

const regionShape = (region) => (region.shape ??= cellShape(region.cell));
const openRegion = (region, reframe = true) => visit("regions", { region: String(region.cell) }, reframe);

/** Shaded regions, the most important first. */
function regionScene(shaded, labelled = 12) {
  const over = shaded.map(({ region, fill, value, opacity = 0.86 }) => ({
    shape: regionShape(region), fill, opacity, stroke: "#fff", width: 0.5,
    open: () => openRegion(region, false),
    tip: () => printable(`${region.label}: ${value}`),
  }));
  const labels = shaded.slice(0, labelled).map(({ region }) => (
    { x: regionShape(region).right, y: regionShape(region).y, size: 0, text: region.label.split(", ")[0], look: "dot" }));
  const focus = shaded.map(({ region, weight }) => ({ x: region.shape.x, y: region.shape.y, weight, reach: 2 * atlas.cellDegrees }));
  return { over, labels, focus };
}

async function regionsView() {
  const regions = await loadRegions();
  const cell = Number(state.region ?? NaN);
  return regions.has(cell) ? oneRegion(regions.at(cell), regions.all) : allRegions(regions);
}

const firstWords = (region) => region.words.slice(0, 5).join(", ");

function allRegions({ all, total }) {
  const colours = atlas.palette.SHARE.slice(0, -1);
  const breaks = countBreaks(all[0]?.tokens ?? 1);
  const scene = regionScene(all.map((region) => {
    const step = stepOf(region.tokens, breaks);
    return { region, fill: colours[step], opacity: step ? 0.75 : 0.4, weight: region.tokens, value: firstWords(region) };
  }), 300);
  scene.legend = [all.length && colourKey("Words set in a region", colours, [0, ...breaks].map(compact))];
  const describe = (region) => (
    { name: region.label, detail: firstWords(region), value: number(Math.round(region.tokens)), open: () => openRegion(region) });
  const [search, results] = searchable("Find a region", all, (region) => region.label, (found) => rows(found, describe, { tall: true }));
  const panel = [
    search,
    all.length < total && sampleNote(`The ${number(all.length)} largest of ${number(total)} regions.`),
    all.length ? results : note("No text is set in any region."),
  ];
  return { scene, panel };
}

const compact = (count) => `${count.toLocaleString("en", { notation: "compact" })}+`;

function oneRegion(region, all) {
  const { ORDER, BORDER } = atlas.palette;
  const colours = ORDER.slice(0, 4).reverse();
  const similar = region.similar.map((row, rank) => ({ other: all[row], rank, divergence: region.divergences[rank] }));
  const scene = regionScene([
    { region, fill: atlas.palette.DOT, value: firstWords(region) },
    ...similar.map(({ other, rank }) => ({ region: other, fill: colours[rank >> 1], value: firstWords(other) })),
  ]);
  const rest = regionScene(all.map((other) => ({ region: other, fill: BORDER, opacity: 0.16, value: firstWords(other) })));
  scene.over = [...rest.over, ...scene.over];
  scene.labels[0].look = "strong";
  scene.marked = { shape: regionShape(region) };
  scene.legend = [similar.length && colourKey("Regions most like it, by rank", colours, ["1–2", "3–4", "5–6", "7–8"])];
  const describe = ({ other, divergence }) => (
    { name: other.label, detail: firstWords(other), value: divergence.toFixed(2), open: () => openRegion(other) });
  const degrees = (value, signs) => `${Math.abs(value)}°${signs[Number(value < 0)]}`;
  const panel = [
    link("← All regions", () => go({ region: null })),
    heading(region.label),
    note(joined(`The ${atlas.cellDegrees}° cell around ${degrees(region.lat, "NS")} ${degrees(region.lon, "EW")}`, counted(Math.round(region.tokens), "word"))),
    h("h3", null, "Its words"),
    region.words.length ? wordChips(region.words) : note("It has too little text for any word to stand out."),
    similar.length > 0 && [
      h("h3", null, "Regions most like it"),
      rows(similar, describe, { tall: true }),
      note("The figure is the Jensen–Shannon divergence of their words: 0 is the same, and 1 is nothing in common."),
    ],
  ];
  return { scene, panel };
}
