// The Regions tab: a region's words, some of its passages, and the regions that are most like it.

import { heading, link, note, notice, subheading } from "atlas/base/dom.js";
import { counted, degrees, joined, number, stepOf } from "atlas/base/format.js";
import { nothingMatches, rows, searchable } from "atlas/base/lists.js";
import { ranked, searchOf } from "atlas/base/search.js";
import { get, leave, visit } from "atlas/base/state.js";
import { atlas, places } from "atlas/data/atlas.js";
import { once } from "atlas/data/chunks.js";
import { loadSpellings } from "atlas/data/names.js";
import { loadRegions, patternOf } from "atlas/data/words.js";
import { colourKey, countBreaks } from "atlas/map/legend.js";
import { cellAt } from "atlas/map/shapes.js";
import { cellAreas, regionsScene } from "atlas/scenes/regions.js";
import { quotesInRegion } from "atlas/views/quotes.js";
import { wordChips } from "atlas/views/words.js";

const { SHARE, ORDER, BORDER, DOT } = atlas.palette;

/** @type {(region: Region, reframe?: boolean) => unknown} */
const open = ({ cell }, reframe = false) => visit("regions", { region: cell }, reframe);

/** @param {Region} region */
const firstWords = (region) => region.words.slice(0, 5).join(", ");

/** @type {(region: Region, figure: string) => import("atlas/base/lists.js").Row} */
const regionRow = (region, figure) => ({
  name: region.label,
  detail: firstWords(region),
  figures: [[figure]],
  open: () => open(region, true),
});

/** A region is also found by any name that the corpus has for a place in it. */
const loadRegionSearch = once(async () => {
  const [{ all }, spellings] = await Promise.all([loadRegions(), loadSpellings()]);
  const inCell = Map.groupBy(
    places.filter((place) => place.place_id && !place.is_area),
    cellAt,
  );
  /** @param {Region} region */
  const names = ({ label, cell }) => [
    label,
    ...(inCell.get(cell) ?? []).flatMap((place) => [place.name, ...spellings[place.index].keys()]),
  ];
  return searchOf(all, names);
});

/** @returns {Promise<View>} */
export async function regionsView() {
  const { all, byCell, total } = await loadRegions();
  const region = get("region") && byCell.get(Number(get("region")));
  return region ? oneRegion(region, all) : allRegions(all, total);
}

/** @type {(all: Region[], total: number) => Promise<View>} */
async function allRegions(all, total) {
  const colours = SHARE.slice(0, -1);
  const breaks = countBreaks(all[0]?.tokens ?? 1);
  const shaded = all.map((region) => {
    const step = stepOf(region.tokens, breaks);
    return {
      region,
      fill: colours[step],
      opacity: step ? 0.75 : 0.4,
      weight: region.tokens,
      tip: firstWords(region),
    };
  });
  const classes = [0, ...breaks].map(
    (count) => `${count.toLocaleString("en", { notation: "compact" })}+`,
  );
  const legend = [all.length > 0 && colourKey("Words set in a region", colours, classes)];
  const { input, results } = await searchable("Find a region by any place in it", async (query) => {
    const found = query ? ranked((await loadRegionSearch())(query), ({ tokens }) => tokens) : all;
    const describe = (/** @type {Region} */ region) =>
      regionRow(region, number(Math.round(region.tokens)));
    return found.length ? rows(found, describe, { tall: true }) : nothingMatches();
  });
  const panel = [
    input,
    get("region") && notice("The region in the link is not in this atlas."),
    all.length < total &&
      notice(`The atlas has the ${number(all.length)} largest of ${number(total)} regions.`),
    all.length ? results : note("No text is set in any region."),
  ];
  return { panel, scenes: [{ ...regionsScene(shaded, { open, labelled: 300 }), legend }] };
}

/** @type {(region: Region, all: Region[]) => Promise<View>} */
async function oneRegion(region, all) {
  const colours = ORDER.slice(0, 4).reverse();
  const similar = region.similar.map((row, rank) => ({
    region: all[row],
    fill: colours[rank >> 1],
    tip: firstWords(all[row]),
    divergence: region.divergences[rank],
  }));
  const scene = regionsScene([{ region, fill: DOT, tip: firstWords(region) }, ...similar], {
    open,
    chosen: region,
  });
  const rest = all.map((other) => ({
    region: other,
    fill: BORDER,
    opacity: 0.16,
    tip: firstWords(other),
  }));
  scene.over?.unshift(...cellAreas(rest, open));
  scene.legend = [
    similar.length > 0 &&
      colourKey("Regions most like it, by rank", colours, ["1–2", "3–4", "5–6", "7–8"]),
  ];
  const { words, cell } = region;
  const panel = [
    link("← All regions", () => leave("region")),
    heading(region.label),
    note(
      joined(
        `The ${atlas.cellDegrees}° cell around ${degrees(region)}`,
        counted(Math.round(region.tokens), "word"),
      ),
    ),
    subheading("Its words"),
    words.length
      ? wordChips(words, (word) => visit("words", { word, region: cell }))
      : note("It has too little text for any word to stand out."),
    similar.length > 0 && [
      subheading("Regions most like it"),
      await rows(similar, (other) => regionRow(other.region, other.divergence.toFixed(2)), {
        tall: true,
        first: 4,
      }),
      note(
        "The figure is the Jensen–Shannon divergence of their words: 0 is the same, and 1 is nothing in common.",
      ),
    ],
    subheading("Passages set there"),
    await quotesInRegion(region, words.length ? patternOf(words) : /\p{L}+/gu),
  ];
  return { scenes: [scene], panel };
}
