// Finding things by name, whatever the order of the words, and with a slip or two in each.

/** @type {Record<string, string>} */
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };
/** @type {Map<string, string>} */
const SHORT = new Map(Object.entries({ st: "saint", ste: "sainte", mt: "mount", ft: "fort" }));
const [SAME, STARTS, ALIKE, UNLIKE] = [0, 1, 2, 3];

/** A text's words, without capitals and accents.
 * @param {string} text */
export function wordsOf(text) {
  if (/^[a-z]+$/.test(text)) return [text];
  const lower = text.normalize("NFKD").toLowerCase();
  const plain = lower.replace(/[\p{M}'’]/gu, "").replace(/[ßæœøłđðþı]/g, (odd) => PLAIN[odd]);
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether adding, dropping, changing or swapping at most so many letters makes two words one.
 * @type {(one: string, other: string, slips: number) => boolean} */
function within(one, other, slips) {
  if (Math.abs(one.length - other.length) > slips) return false;
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  if (at === one.length || at === other.length) return true;
  if (!slips) return false;
  /** @type {(here: number, there: number) => boolean} */
  const after = (here, there) => within(one.slice(at + here), other.slice(at + there), slips - 1);
  const swapped = one[at] === other[at + 1] && one[at + 1] === other[at];
  return after(1, 1) || after(1, 0) || after(0, 1) || (swapped && after(2, 2));
}

/** @type {(typed: string, word: string) => number} */
function likeness(typed, word) {
  if (word === typed || word === SHORT.get(typed) || (word.length < 4 && SHORT.get(word) === typed))
    return SAME;
  if (word.startsWith(typed)) return STARTS;
  // Three letters are too few to tell a slip from another word, but two ideographs are a word.
  if (typed.length < 4) return typed > "\u2e80" && word.includes(typed) ? ALIKE : UNLIKE;
  return word.includes(typed) || within(typed, word, typed.length < 8 ? 1 : 2) ? ALIKE : UNLIKE;
}

/**
 * A search of some items. It gives the items in groups, the closest matches first, and the caller
 * orders each group. A word may also match an item's `context`, such as the country of a town.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string[]} namesOf
 * @param {(item: Item) => string} [contextOf]
 * @returns {(query: string) => Item[][]}
 */
export function searchOf(items, namesOf, contextOf) {
  const names = indexOf(items, namesOf);
  const contexts = indexOf(contextOf ? items : [], (item) => [contextOf?.(item) ?? ""]);
  return (query) => {
    const typed = wordsOf(query).filter((word, at, all) => word !== "the" || at === all.length - 1);
    const byName = typed.map((word) => matches(names, word));
    const byContext = typed.map((word) => matches(contexts, word));
    const runTogether = typed.length > 1 ? matches(names, typed.join("")) : new Map();
    /** @type {Item[][]} */
    const groups = [[], [], [], []];
    const tried = [runTogether, ...byName, ...byContext].flatMap((found) => [...found.keys()]);
    for (const row of new Set(tried)) {
      const named = byName.map((found) => found.get(row) ?? UNLIKE);
      const each = named.map((own, at) => Math.min(own, byContext[at].get(row) ?? UNLIKE));
      const worst = Math.min(Math.max(...each), runTogether.get(row) ?? UNLIKE);
      const isNamed = runTogether.has(row) || Math.min(...named) <= worst;
      if (worst < UNLIKE) groups[isNamed ? worst : 3].push(items[row]);
    }
    return groups;
  };
}

/**
 * The rows of the items that have each word. A name also counts with its words run together.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string[]} textsOf
 */
function indexOf(items, textsOf) {
  /** @type {Map<string, number[]>} */
  const index = new Map();
  items.forEach((item, row) => {
    for (const words of textsOf(item).map(wordsOf)) {
      if (words.length === 2) words.push(words.join(""));
      for (const word of words) index.get(word)?.push(row) ?? index.set(word, [row]);
    }
  });
  return index;
}

/** The rows that match a typed word, each with its best likeness.
 * @type {(index: Map<string, number[]>, typed: string) => Map<number, number>} */
function matches(index, typed) {
  const found = new Map();
  for (const [word, rows] of index) {
    const own = likeness(typed, word);
    if (own === UNLIKE) continue;
    for (const row of rows) found.set(row, Math.min(own, found.get(row) ?? UNLIKE));
  }
  return found;
}

/**
 * The groups of a search as one list, with the heaviest first in each.
 * @template Item
 * @param {Item[][]} groups
 * @param {(item: Item) => number} weightOf
 */
export const ranked = (groups, weightOf) =>
  groups.flatMap((group) => group.sort((one, other) => weightOf(other) - weightOf(one)));
