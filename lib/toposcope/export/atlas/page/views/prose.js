// A passage's text as the page sets it, whole or as the sentences around a span.

import { h } from "atlas/base/dom.js";

/** The characters that stand for what an atlas of excerpts leaves out. */
const WITHHELD = /\uffff+/g;
/** The space after a sentence or a paragraph, but not after "Mr." or an initial. */
const BREAK =
  /(?<=(?<!\b(?:\p{Lu}|Mrs?|Dr|Ste?|Mt|Capt|Col|Gen|Rev))[.!?]["'”’)]?)\s+(?=["“‘'(_]?\p{Lu})|(?<=[。！？])|\s*\n\s*\n\s*/gu;
const [LEAST_CONTEXT, MOST_CONTEXT] = [70, 320];

/** Paragraphs are kept, and the source's own line breaks are not.
 * @param {string} text */
const flowing = (text) =>
  text
    .replace(WITHHELD, " […] ")
    .replace(/[\s\p{Cc}]+/gu, (space) => (/\n.*\n/s.test(space) ? "\n\n" : " "));

/**
 * A part of a text, with some spans drawn by `draw`. A span that overlaps an earlier one is plain.
 * @template {Span} Marked
 * @param {string} text
 * @param {Marked[]} spans
 * @param {(span: Marked, text: string) => Node} draw
 * @param {Span} part
 */
export function prose(text, spans, draw, { from, to } = { from: 0, to: text.length }) {
  /** @type {Content[]} */
  const pieces = [];
  let done = from;
  const plain = (/** @type {number} */ end) => {
    const piece = flowing(text.slice(done, end));
    return done === from ? piece.trimStart() : piece;
  };
  for (const span of spans.toSorted((one, other) => one.from - other.from)) {
    if (span.from < done || span.to > to) continue;
    pieces.push(plain(span.from), draw(span, flowing(text.slice(span.from, span.to))));
    done = span.to;
  }
  return [...pieces, plain(to).trimEnd()];
}

/** The whole sentences around a span, or whole words and an ellipsis where those are too long.
 * @type {(text: string, span: Span, marked: Span[]) => HTMLElement} */
export function excerpt(text, { from, to }, marked) {
  const breaks = [
    0,
    ...[...text.matchAll(BREAK)].map((found) => found.index + found[0].length),
    text.length,
  ];
  const before = breaks.filter((at) => at <= from && at >= from - MOST_CONTEXT);
  const after = breaks.filter((at) => at >= to && at <= to + MOST_CONTEXT);
  const start = before.findLast((at) => at <= from - LEAST_CONTEXT) ?? before[0];
  const end = after.find((at) => at >= to + LEAST_CONTEXT) ?? after.at(-1);
  const part = {
    from: start ?? from - text.slice(from - MOST_CONTEXT, from).replace(/^\S*\s/, "").length,
    to: end ?? to + text.slice(to, to + MOST_CONTEXT).replace(/\s\S*$/, "").length,
  };
  const words = prose(text, marked, (_, name) => h("mark", null, name), part);
  return h(
    "blockquote",
    { dir: "auto" },
    start === undefined && "…",
    words,
    end === undefined && "…",
  );
}

/** @type {(text: string, pattern: RegExp) => Span[]} */
export const spansOf = (text, pattern) =>
  [...text.matchAll(pattern)].map(({ index, 0: { length } }) => ({
    from: index,
    to: index + length,
  }));
