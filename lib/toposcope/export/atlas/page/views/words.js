// The Words tab: where a word is used, and the passages that use it there.

import { fill, h, heading, link, note, notice, subheading, toggle } from "atlas/base/dom.js";
import { counted, joined, number, percent, printable, stepOf } from "atlas/base/format.js";
import { rows } from "atlas/base/lists.js";
import { ranked } from "atlas/base/search.js";
import { get, go, leave, visit } from "atlas/base/state.js";
import { atlas } from "atlas/data/atlas.js";
import {
  loadRegions,
  loadShares,
  loadVocabulary,
  loadWordSearch,
  patternOf,
  wordKey,
} from "atlas/data/words.js";
import { colourKey } from "atlas/map/legend.js";
import { regionsScene } from "atlas/scenes/regions.js";
import { quotesInRegion } from "atlas/views/quotes.js";

const MOST_NEAR = 10;
const MEASURES = {
  adjusted: {
    title: "Share adjusted for the regions’ sizes",
    meaning:
      "Where the word is typical: its share after allowing for how much text each region has, " +
      "and fainter for a rare word. It is not the share of its uses.",
  },
  plain: {
    title: "Share of the word’s uses",
    meaning:
      "Where the word is most used, counted once for each passage. Regions with much text lead for most words.",
  },
};

/** @param {string[]} words */
export function wordChips(words, open = (/** @type {string} */ word) => visit("words", { word })) {
  return h(
    "div.chips",
    null,
    words.map((word) => h("button", { onclick: () => open(word) }, printable(word))),
  );
}

/** The words that are most like what was typed, the commonest first.
 * @param {string} typed */
async function wordsNear(typed) {
  const [{ word, count }, search] = await Promise.all([loadVocabulary(), loadWordSearch()]);
  const [same, starting, ...alike] = search(typed);
  // A rare word that starts so must not crowd out the common one that was misspelt.
  const groups = [same, starting.concat(alike.flat().filter((row) => !word[row].includes(typed)))];
  return ranked(groups, (row) => count[row] * (word[row].startsWith(typed) ? 20 : 1))
    .slice(0, MOST_NEAR)
    .map((row) => word[row]);
}

function wordForm() {
  const completions = h("div", { id: "completions" });
  const input = h("input", {
    id: "word",
    type: "search",
    value: get("word"),
    autocomplete: "off",
    placeholder: "Type a word",
    ariaLabel: "Word",
  });
  input.oninput = async () => {
    const typed = wordKey(input.value);
    const found = typed.length > 1 ? await wordsNear(typed) : [];
    if (typed === wordKey(input.value)) fill(completions, wordChips(found));
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    visit("words", { word: input.value.trim() });
  };
  return [h("form.across", { onsubmit }, input, h("button.primary", null, "Map it")), completions];
}

/** @returns {Promise<View>} */
export async function wordsView() {
  const word = wordKey(get("word"));
  const row = word ? (await loadVocabulary()).word.indexOf(word) : -1;
  if (row >= 0) return oneWord(row);
  const suggested = atlas.suggestions.length > 0 && [
    subheading("Words with a geography"),
    wordChips(atlas.suggestions),
  ];
  const near = word ? await wordsNear(word) : [];
  const unknown = word && [
    notice(printable(`“${word}” ${whyUnknown(word, await loadVocabulary())}`)),
    near.length > 0 && [subheading("Did you mean"), wordChips(near)],
  ];
  return { scenes: [{}], panel: [wordForm(), unknown, suggested] };
}

/** @type {(typed: string, vocabulary: Vocabulary) => string} */
function whyUnknown(typed, { word, count, all, functionWords }) {
  if (functionWords.includes(typed))
    return "is a function word. Those are used everywhere, and have no map.";
  if (/\d/.test(typed) || typed.length < 2)
    return "has no map: numbers and single letters do not count as words.";
  if (/[^\p{L}\p{M}]/u.test(typed)) {
    return "has no map here, where only single words and place names have one. The command toposcope word maps any phrase.";
  }
  if (word.length === all) return "is not in the corpus.";
  const fewest = count.reduce((least, own) => Math.min(least, own));
  return `is not in the corpus, or is used at most ${counted(fewest, "time")}. The atlas has the ${number(word.length)} commonest of ${number(all)} words.`;
}

/** @type {(row: number) => Promise<View>} */
async function oneWord(row) {
  const [vocabulary, regions, all] = await Promise.all([
    loadVocabulary(),
    loadRegions(),
    loadShares(row),
  ]);
  const { smallestShare, mostRegions } = vocabulary;
  const { SHARE, SHARE_BREAKS } = atlas.palette;
  const [word, measure] = [
    vocabulary.word[row],
    get("share") === "plain" ? /** @type {const} */ ("plain") : /** @type {const} */ ("adjusted"),
  ];
  const shares = all
    .map((own) => ({ ...own, region: regions.at(own.cell), share: own[measure] }))
    .sort((one, other) => other.share - one.share);
  const shown = shares.filter(({ share }) => share >= smallestShare);
  const both = (/** @type {WordShare} */ { plain, adjusted }) =>
    joined(`${percent(plain)} of its uses`, `${percent(adjusted)} adjusted`);
  const open = (/** @type {Region} */ { cell }) => go({ region: cell });
  const chosen = get("region") ? regions.at(Number(get("region"))) : undefined;

  const shaded = shown.map((own) => ({
    region: own.region,
    fill: SHARE[stepOf(own.share, SHARE_BREAKS)],
    weight: own.share,
    tip: both(own),
  }));
  const scene = regionsScene(shaded, {
    open,
    chosen: shares.find(({ cell }) => cell === chosen?.cell)?.region ?? chosen,
  });
  const classes = [smallestShare, ...SHARE_BREAKS].map((share) => `${100 * share}%+`);
  const scenes = [{ ...scene, legend: [colourKey(MEASURES[measure].title, SHARE, classes)] }];
  if (chosen) {
    const own = shares.find(({ cell }) => cell === chosen.cell);
    return {
      scenes,
      panel: await wordInRegion(
        word,
        chosen,
        own ? both(own) : `Under ${percent(smallestShare)} of its uses`,
      ),
    };
  }

  /** @type {(own: (typeof shares)[number]) => import("atlas/base/lists.js").Row} */
  const describe = ({ region, share, plain, adjusted }) => ({
    name: region.label,
    detail: measure === "plain" ? `${percent(adjusted)} adjusted` : `${percent(plain)} of its uses`,
    figures: [[percent(share), share / shown[0].share]],
    open: () => open(region),
  });
  const limit =
    mostRegions && all.length >= mostRegions
      ? `, and all but its first ${number(mostRegions)},`
      : "";
  const panel = [
    wordForm(),
    heading(word),
    note(`${counted(vocabulary.count[row], "use")} in the whole corpus`),
    toggle("share", { adjusted: "Adjusted for size", plain: "Share of uses" }, measure, (share) =>
      go({ share }, { replace: true }),
    ),
    note(MEASURES[measure].meaning),
    shown.length
      ? await rows(shown, describe, { first: 15, tall: true })
      : note("No region stands out."),
    note(
      `Choose a region to read its passages. Regions under ${percent(smallestShare)}${limit} are left out.`,
    ),
  ];
  return { scenes, panel };
}

/** @type {(word: string, region: Region, shares: string) => Promise<Content>} */
const wordInRegion = async (word, region, shares) => [
  link(`← Every region of “${word}”`, () => leave("region")),
  heading(`“${word}” around ${region.label}`),
  note(
    shares,
    " · ",
    link("About this region", () => visit("regions", { region: region.cell })),
  ),
  await quotesInRegion(region, patternOf([word])),
];
