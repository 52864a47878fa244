// Words and regions, and the passages in which they meet.

import { searchOf } from "atlas/base/search.js";
import { load, loadRows, once, records } from "atlas/data/chunks.js";
import { chunkOf, loadChunk } from "atlas/data/texts.js";
import { cellMiddle } from "atlas/map/shapes.js";

const CHUNKS_AT_ONCE = 6;

/** @type {() => Promise<Vocabulary>} */
export const loadVocabulary = () => load("vocabulary");

/** A search that gives rows of the vocabulary. */
export const loadWordSearch = once(async () => {
  const { word } = await loadVocabulary();
  return searchOf([...word.keys()], (row) => [word[row]]);
});

/** @type {(row: number) => Promise<WordShare[]>} */
export const loadShares = async (row) =>
  loadRows("words", (await loadVocabulary()).firstWords, "word", row);

/** A word as the tables hold it.
 * @param {string} text */
export const wordKey = (text) =>
  text
    .normalize("NFC")
    .replace(/[\s_]+/g, " ")
    .trim()
    .replace(/İ/g, "i")
    .replace(/Σ/g, "σ")
    .toLowerCase();

/** @param {{rows: Columns<Region>, all: number}} chunk */
function prepareRegions({ rows, all: total }) {
  const all = records(rows);
  const byCell = new Map(all.map((region) => [region.cell, region]));
  const empty = { tokens: 0, words: [], similar: [], divergences: [] };
  /** @type {(cell: number) => Region} */
  const at = (cell) =>
    byCell.get(cell) ?? { ...empty, ...cellMiddle(cell), cell, label: `Cell ${cell}` };
  return { all, at, byCell, total };
}

export const loadRegions = () => load("regions", prepareRegions);

/** A pattern for any of some words or names, as whole words, however their lines are broken.
 * @param {string[]} words */
export function patternOf(words) {
  const each = words.map((word) => word.split(" ").map(RegExp.escape).join("[\\s_]+"));
  // Ideographs are written without spaces.
  const letter = "[[\\p{L}\\p{M}\\p{N}]--[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}]]";
  const whole = `(?<!${letter})(?:${each.join("|")})(?!${letter})`;
  return new RegExp(words.every((word) => word > "\u2e80") ? each.join("|") : whole, "giv");
}

/**
 * The quoted passages of a region that match a pattern, from the stretches of text that are most
 * about the region to the least. No index is needed, as the first few are found at once.
 * @param {number} cell
 * @param {RegExp} pattern
 * @returns {AsyncGenerator<Passage>}
 */
export async function* passagesIn(cell, pattern) {
  /** @type {Settings} */
  const { cell: cells, doc, start_char, share } = await load("settings");
  const own = cells.flatMap((other, row) =>
    other === cell ? [{ doc: doc[row], start_char: start_char[row], share: share[row] }] : [],
  );
  const chunks = [...Map.groupBy(own, chunkOf)].map(([chunk, settings]) => {
    settings.sort((one, other) => other.share - one.share);
    return {
      chunk,
      settings,
      weight: settings.reduce((total, { share }) => total + share ** 2, 0),
    };
  });
  chunks.sort((one, other) => other.weight - one.weight);
  while (chunks.length) {
    const found = chunks.splice(0, CHUNKS_AT_ONCE).map(async ({ chunk, settings }) => {
      const passages = await loadChunk(chunk);
      const byStart = new Map(passages.map((each) => [`${each.doc}:${each.start_char}`, each]));
      const set = settings.flatMap((each) => byStart.get(`${each.doc}:${each.start_char}`) ?? []);
      return set.filter(({ text }) => text.search(pattern) >= 0);
    });
    const lists = await Promise.all(found);
    // The stretches take turns, so that the first few passages are not all from one page.
    while (lists.some((list) => list.length)) yield* lists.flatMap((list) => list.splice(0, 1));
  }
}
