// Numbers and phrases, as the page writes them.

const GROUPED = new Intl.NumberFormat("en");

/** @param {number} value */
export const number = (value) => GROUPED.format(value);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "3 of 66 documents", or "66 documents" if that is all of them.
 * @type {(count: number, all: number, noun: string) => string} */
export const outOf = (count, all, noun) =>
  count === all ? counted(all, noun) : `${number(count)} of ${counted(all, noun)}`;

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;

/** @param {(string | false | null | undefined)[]} parts */
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** Text on one line.
 * @param {string} text */
export const printable = (text) => text.replace(/[\s\p{Cc}]+/gu, " ");

/** @param {Located} point */
export function degrees({ lat, lon }, digits = 2) {
  const rounded = (/** @type {number} */ value) => Number(Math.abs(value).toFixed(digits));
  return `${rounded(lat)}°${lat < 0 ? "S" : "N"} ${rounded(lon)}°${lon < 0 ? "W" : "E"}`;
}

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** How many of the ascending `breaks` a value reaches.
 * @type {(value: number, breaks: number[]) => number} */
export const stepOf = (value, breaks) => breaks.findLastIndex((low) => value >= low) + 1;
